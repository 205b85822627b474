import { type Fleet, STAND_IN_VERSION } from "./hosts/index.ts";

interface Envelope {
  name?: string;
  labels?: Record<string, string>;
  policy?: object;
}

export const pool = (name: string, nodeCount: number, rest: object = {}) => ({
  name,
  size: "s-2vcpu-4gb",
  nodeCount,
  ...rest,
});

export function aDoksCluster(spec: object = {}, { name = "staging", labels, policy }: Envelope = {}) {
  return {
    apiVersion: "slipway/v1",
    kind: "DigitalOceanCluster",
    metadata: { name, labels },
    policy,
    spec: { region: "fra1", version: "1.33", nodePools: [pool("web", 2), pool("jobs", 1)], ...spec },
  };
}

/** A role, or the fields of a host. Its `ssh` is laid over the working login. */
export type HostOutline = string | { role: string; ssh?: object; [field: string]: unknown };

/** A cluster on the fleet's first hosts. */
export function aK0sCluster(
  fleet: Fleet,
  outlines: HostOutline[],
  spec: object = {},
  { name = "edge", policy }: Envelope = {},
) {
  const hosts = outlines.map((outline, index) => {
    const host = typeof outline === "string" ? { role: outline } : outline;
    const { address, port } = fleet.hosts[index]!;
    return { ...host, ssh: { address, port, key: fleet.privateKey, ...host.ssh } };
  });
  return {
    apiVersion: "slipway/v1",
    kind: "K0sCluster",
    metadata: { name },
    policy,
    spec: { hosts, k0s: { version: STAND_IN_VERSION }, ...spec },
  };
}
