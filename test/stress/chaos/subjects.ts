import type { Document } from "../../support/api.ts";
import { anMk8s, aSecret, generic } from "../../support/controlplane.ts";
import type { Fleet } from "../../support/hosts/index.ts";
import { aDoksCluster, aK0sCluster, pool } from "../../support/specs.ts";
import { hasK0s } from "./hosts.ts";
import type { Dice } from "./scheduler.ts";
import type { Witness } from "./witness.ts";

const MARK_FILE = "/etc/k0s/slipway-owner";
export const INLINE_SECRET = "inline-secret-value";

/** A resource that operators fight over, and how to see it at its provider. */
export interface Subject {
  ref: string;
  draw(dice: Dice): Document;
  /** Each live object, with its mark and the fields that `draw` varies. */
  live(witness: Witness): { mark: string; fields: unknown }[];
  /** What `fields` should be for a stored spec. */
  wanted(spec, witness: Witness): unknown;
  /** The spec, with what would replace it set to what exists. */
  inPlace?(spec, witness: Witness): object;
  /** Changes it behind the service's back. */
  meddle(witness: Witness): unknown;
}

export const cluster: Subject = {
  ref: "DigitalOceanCluster/staging",
  draw(dice) {
    const web = pool("web", dice.upTo(3), dice.chance(0.15) ? { size: "s-4vcpu-8gb" } : {});
    const nodePools = dice.chance(0.6) ? [web, pool("jobs", 1, { size: "s-1vcpu-2gb" })] : [web];
    return aDoksCluster({ region: dice.chance(0.2) ? "ams3" : "fra1", nodePools });
  },
  live: ({ digitalOcean }) =>
    digitalOcean.clusters().map(({ tags, region, node_pools }) => ({
      mark: tags.join(),
      fields: [region, ...node_pools.map(({ name, size, count }) => `${name} ${size} ${count}`).sort()],
    })),
  wanted: ({ region, nodePools }) => [
    region,
    ...nodePools.map(({ name, size, nodeCount }) => `${name} ${size} ${nodeCount}`).sort(),
  ],
  inPlace: (spec, { digitalOcean }) => ({ ...spec, region: digitalOcean.clusters()[0]?.region ?? spec.region }),
  meddle({ digitalOcean }) {
    for (const { id } of digitalOcean.clusters()) digitalOcean.removeCluster(id);
  },
};

function atControlPlane(kind: "secret" | "mk8s", name: string, fieldsOf: (object) => unknown) {
  return {
    live: ({ controlPlane }: Witness) =>
      controlPlane.list(kind).map((object) => ({ mark: JSON.stringify(object.tags), fields: fieldsOf(object) })),
    meddle({ controlPlane }: Witness) {
      if (controlPlane.get(kind, name)) controlPlane.patch(kind, name, { description: "edited in the console" });
    },
  };
}

export const secret: Subject = {
  ref: "ControlPlaneSecret/token",
  draw: (dice) => aSecret({ description: "ours", data: { payload: INLINE_SECRET + dice.upTo(3) } }),
  ...atControlPlane("secret", "token", ({ description, data }) => [description, data.payload]),
  wanted: ({ description, data }, { secrets }) => [description, secrets.get(`secrets/${data.payload.secretRef}`)],
};

export const mk8s: Subject = {
  ref: "Mk8sCluster/edge",
  draw(dice) {
    const location = dice.chance(0.2) ? "aws-us-west-2" : "aws-eu-central-1";
    return anMk8s({ description: `ours ${dice.upTo(2)}`, ...generic({ location }) });
  },
  ...atControlPlane("mk8s", "edge", ({ description, spec }) => [description, spec.provider.generic.location]),
  wanted: ({ description, provider }) => [description, provider.generic.location],
  inPlace(spec, { controlPlane }) {
    const location = controlPlane.get("mk8s", "edge")?.spec.provider.generic.location;
    return location ? { ...spec, ...generic({ location }) } : spec;
  },
};

export function k0s(fleet: Fleet): Subject {
  return {
    ref: "K0sCluster/metal",
    draw(dice) {
      const first = { role: "controller+worker", environment: { DRAWN: `${dice.upTo(2)}` } };
      return aK0sCluster(fleet, dice.chance(0.5) ? [first, "worker"] : [first], {}, { name: "metal" });
    },
    live() {
      const hosts = fleet.hosts.filter(hasK0s);
      if (hosts.length === 0) return [];
      const fields = [hosts.length, hosts[0]!.serviceEnvironment("k0scontroller").DRAWN];
      return [{ mark: hosts.map((host) => host.read(MARK_FILE)).join(), fields }];
    },
    wanted: ({ hosts }) => [hosts.length, hosts[0].environment.DRAWN],
    meddle: () => fleet.hosts[1]!.run("systemctl stop k0sworker"),
  };
}
