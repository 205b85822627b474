import { STAND_IN_VERSION } from "../../../support/hosts/index.ts";

/** One machine. Healing is off, so that its plan needs no approval. */
export const aClusterOnHetzner = () => ({
  apiVersion: "slipway/v1",
  kind: "K0sCluster",
  metadata: { name: "metal" },
  spec: {
    k0s: { version: STAND_IN_VERSION },
    machines: {
      provider: "hetzner",
      location: "fsn1",
      controllers: { size: "cpx22", role: "controller+worker" },
      healing: { enabled: false },
    },
  },
});
