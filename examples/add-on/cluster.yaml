# A cluster, and in web.yaml what runs in it. One apply of this folder makes both.
apiVersion: slipway/v1
kind: DigitalOceanCluster
metadata:
  name: storefront
spec:
  region: fra1
  version: "1.33"
  nodePools:
    - name: web
      size: s-2vcpu-4gb
      nodeCount: 2
