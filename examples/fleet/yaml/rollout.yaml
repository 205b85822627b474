# To make the clusters all at once, add --no-waves to the first apply.
apiVersion: slipway/v1
kind: RolloutPolicy
metadata: { name: usual }
spec:
  waves:
    - { where: env=dev, soak: 1h }
    - { where: env=prod, gate: manual, steps: [1], soak: 30m }
