extends: ./base.yaml
metadata: { name: shop-dev, labels: { env: dev } }
spec:
  nodePools:
    - { name: jobs, $patch: delete }
---
extends: ./prod.yaml
metadata: { name: shop-eu }
---
extends: ./prod.yaml
metadata: { name: shop-us }
spec: { region: nyc3 }
