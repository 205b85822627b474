apiVersion: slipway/v1
kind: AddOn
metadata:
  name: storefront-web
spec:
  cluster: doks/storefront
  namespace: web
  manifests:
    - ./manifests
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: web
      data:
        CLUSTER_ID: { outputRef: doks/storefront.id }
    - apiVersion: v1
      kind: Secret
      metadata:
        name: web
      stringData:
        # Store it first: slipway secret set session-key
        SESSION_KEY: { secretRef: session-key }
