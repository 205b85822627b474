# Rules, a window and approvals for the clusters with the label env=prod.
apiVersion: slipway/v1
kind: Settings
metadata:
  name: default
spec:
  rules:
    - name: prod-is-ha
      kind: doks
      where: env=prod
      require: has(spec.ha) && spec.ha
      message: Production needs an HA control plane.
    - name: budget
      kind: doks
      where: env!=prod
      require: cost.after <= 500
      message: Outside production, a cluster's nodes may cost up to $500 a month.
  windows:
    - { where: env=prod, opens: "0 2 * * SAT", for: 4h, timeZone: Europe/Berlin }
  approvals:
    - { where: env=prod, from: disruptive }
