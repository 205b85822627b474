import * as z from "zod";
import { MACHINE_VENDOR_NAMES } from "../../../../schemas/kinds/k0s/machine-vendors.ts";
import type { Mark } from "../../../engine/provider.ts";
import type { Scope, Sort } from "../../../vendors/machines/driver.ts";

/** What is recorded of anything that is made: when that was asked for, and then its ID. */
const madeShape = { askedAt: z.number().optional(), id: z.string().optional() };

const machineSchema = z.object({
  ...madeShape,
  /** Such as `web-4`. No number is used twice in a cluster. */
  name: z.string(),
  pool: z.string(),
  role: z.enum(["controller", "controller+worker", "worker"]),
  size: z.string(),
  image: z.string().optional(),
  price: z.number().optional(),
  /** k0s is given the `ready` ones, and lets go of the `leaving`. A `discarded` one has never been k0s's. */
  state: z.enum(["ordered", "ready", "leaving", "discarded"]),
  /** It takes the place of one that never answered. */
  isSecondTry: z.boolean().optional(),
  publicAddress: z.string().optional(),
  privateAddress: z.string().optional(),
  /** The one that the machine has made for itself. */
  hostKey: z.string().optional(),
  downSince: z.number().optional(),
  restartedAt: z.number().optional(),
  /** It leaves under the standing approval, or takes the place of one that does. */
  isHealing: z.boolean().optional(),
});
export type Machine = z.infer<typeof machineSchema>;

/** In the order of their making. */
export const PARTS = ["key", "network", "firewall", "placement", "balancer"] as const satisfies Sort[];
export type Part = (typeof PARTS)[number];

export const machinesMemoSchema = z.object({
  account: z.object({ provider: z.enum(MACHINE_VENDOR_NAMES), name: z.string() }),
  location: z.string(),
  /** The highest number that a machine has had. */
  serial: z.number(),
  machines: z.array(machineSchema),
  parts: z.partialRecord(z.enum(PARTS), z.object(madeShape)),
  balancerAddress: z.string().optional(),
  balancerPrice: z.number().optional(),
  currency: z.string().optional(),
  /** The cluster was founded with machines, and so got a pod network that suits them. */
  choosesNetwork: z.boolean(),
  /** The digest of the spec that was last acted on. */
  spec: z.string().optional(),
  /** The digest of the terms of healing that have been approved, and the times of the last hour's replacements. */
  healing: z.string().optional(),
  healedAt: z.array(z.number()).default([]),
});
export type MachinesMemo = z.infer<typeof machinesMemoSchema>;

export const isController = ({ role }: Pick<Machine, "role">): boolean => role !== "worker";
export const isActive = ({ state }: Machine): boolean => state === "ordered" || state === "ready";

/** Two clusters of one name may share an account, as when one has been orphaned. */
export function scopeOf(name: string, mark: Mark, { location }: Pick<MachinesMemo, "location">): Scope {
  return { mark, location, prefix: `${name.slice(0, 24).replace(/-+$/, "")}-${mark.resourceId.slice(0, 8)}` };
}

/** A thing's name at the vendor. A machine's is its host name too, and so that of its Node and its etcd member. */
export const fullName = ({ prefix }: Scope, name: string): string => `${prefix}-${name}`;

export const keyIdOf = ({ resourceId }: Mark): string => `cluster-${resourceId}`;

export function withMachine(memo: MachinesMemo, name: string, change: Partial<Machine>): MachinesMemo {
  return { ...memo, machines: memo.machines.map((each) => (each.name === name ? { ...each, ...change } : each)) };
}
