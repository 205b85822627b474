apiVersion: slipway/v1
kind: AddOn
metadata:
  name: shop-cloud-controller
spec:
  cluster: k0s/shop
  namespace: kube-system
  chart:
    name: hcloud-cloud-controller-manager
    repository: https://charts.hetzner.cloud
    version: 1.35.0
    values:
      # Nodes have private addresses, which it refuses unless it knows their network.
      networking: { enabled: true }
      env:
        # Calico's overlay carries the pods' traffic.
        HCLOUD_NETWORK_ROUTES_ENABLED: { value: "false" }
        HCLOUD_LOAD_BALANCERS_LOCATION: { value: fsn1 }
        # The firewall shuts the nodes' public addresses.
        HCLOUD_LOAD_BALANCERS_USE_PRIVATE_IP: { value: "true" }
  manifests:
    # Both charts read this.
    - apiVersion: v1
      kind: Secret
      metadata:
        name: hcloud
      stringData:
        token: { secretRef: shop-hcloud-token }
        network: { outputRef: k0s/shop.networkId }
