# k0s on DigitalOcean Droplets. Store a token first:
#   slipway credential set digitalocean
apiVersion: slipway/v1
kind: K0sCluster
metadata:
  name: frankfurt
spec:
  machines:
    provider: digitalocean
    location: fra1
    controllers: { size: s-2vcpu-4gb }
    pools: [{ name: web, size: s-4vcpu-8gb, count: 2 }]
  k0s:
    version: v1.34.3+k0s.0
