# k0s on Hetzner Cloud, with LoadBalancer Services and volumes. One apply of this folder makes all three resources.
# Store two tokens of the project first. The second goes into the cluster, so that Slipway's own does not:
#   slipway credential set hetzner
#   slipway secret set shop-hcloud-token
apiVersion: slipway/v1
kind: K0sCluster
metadata:
  name: shop
spec:
  machines:
    provider: hetzner
    location: fsn1
    controllers: { size: cpx22, count: 3 }
    pools: [{ name: web, size: cpx32, count: 3 }]
    # Each node is tainted until the cloud controller has seen it.
    cloudProvider: true
  k0s:
    version: v1.34.3+k0s.0
