# What every cluster shares. It has no name, so it is no resource.
apiVersion: slipway/v1
kind: DigitalOceanCluster
spec:
  region: fra1
  version: "1.34"
  nodePools:
    - { name: web, size: s-2vcpu-4gb, nodeCount: 2 }
    - { name: jobs, size: s-4vcpu-8gb, nodeCount: 1 }
