# A base on a base. Pools merge by name, so web keeps its size.
extends: ./base.yaml
metadata:
  labels: { env: prod }
policy: { protect: true }
spec:
  ha: true
  nodePools:
    - { name: web, nodeCount: 3 }
