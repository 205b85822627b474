apiVersion: slipway/v1
kind: AddOn
metadata:
  name: shop-volumes
dependsOn: [addon/shop-cloud-controller]
spec:
  cluster: k0s/shop
  namespace: kube-system
  chart:
    name: hcloud-csi
    repository: https://charts.hetzner.cloud
    version: 2.22.1
    values:
      # k0s keeps the kubelet's files here, and not in /var/lib/kubelet.
      node: { kubeletDir: /var/lib/k0s/kubelet }
