# k0s from an empty Hetzner Cloud project. Store a read-write token first:
#   slipway credential set hetzner
apiVersion: slipway/v1
kind: K0sCluster
metadata:
  name: falkenstein
spec:
  machines:
    provider: hetzner
    location: fsn1
    controllers: { size: cpx22, count: 3 }
    pools: [{ name: web, size: cpx32, count: 2 }]
  k0s:
    version: v1.34.3+k0s.0
