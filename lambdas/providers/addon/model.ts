import * as z from "zod";
import type { Change } from "../../../schemas/api/plan.ts";
import type { Problem } from "../../../schemas/api/problem.ts";
import type { Hook } from "../../../schemas/kinds/addon/hooks.ts";
import type { Typed } from "../../../schemas/kinds/addon/objects.ts";
import { type AddOnSpec, isPrepared } from "../../../schemas/kinds/addon/spec.ts";
import { formatRef, parseRef } from "../../../schemas/kinds/registry.ts";
import type { ObservedCondition, PlannedAction, Target } from "../../engine/provider.ts";
import { addressSchema } from "../../vendors/kubernetes/objects.ts";

const entrySchema = addressSchema.extend({
  /** It has been seen with the add-on's mark, so it is still the add-on's if someone takes the mark off. */
  wasMarked: z.boolean().optional(),
  /** A field of it has held a secret, so its present values are never shown. */
  isSensitive: z.boolean().optional(),
  isHook: z.boolean().optional(),
  /** Its `syncDigest` when a dry run last showed no difference. While that holds, it needs no other. */
  verified: z.string().optional(),
  /** For a Job that deletes itself: the digest of the manifest that has run. */
  ran: z.string().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

export const memoSchema = z.object({
  format: z.literal(1),
  cluster: z.string(),
  /** The UID of kube-system, which tells a replaced cluster from its predecessor. */
  clusterId: z.string().optional(),
  /** The digest of the spec that all the rest was last planned from. */
  spec: z.string().optional(),
  /** Every object that the add-on has made, or is about to. */
  inventory: z.array(entrySchema),
  /** The rendering that was last installed whole, with all its hooks, and how many have been. */
  release: z.object({ rendering: z.string(), number: z.number() }).optional(),
  /** The keys of the hooks' actions that have been done since. */
  hooksDone: z.array(z.string()).optional(),
  /** The cluster was replaced, and the add-on has yet to be whole in the new one. */
  isReturning: z.boolean().optional(),
});
export type Memo = z.infer<typeof memoSchema>;

export type AddOnTarget = Target<AddOnSpec, Memo>;

/** An object that the spec has. */
export interface Wanted extends Typed {
  /** Its place among the spec's objects. */
  index: number;
  /** As it is written, so that a plan reads the same with and without a cluster. */
  title: string;
  hook: Hook | undefined;
  /** Undefined while there is no cluster, or the cluster lacks its kind. */
  entry: Entry | undefined;
  /** `fields` if it has the right values but others own some of them, so that an edit would go unseen. */
  need: "create" | "update" | "fields" | "nothing";
  isAutoscaled?: boolean | undefined;
  changes: Change[];
  /** Set if it exists, and is not the add-on's. */
  foreign?: Foreign | undefined;
}

export interface Foreign {
  mark: string | undefined;
  /** The add-on of this service that has it. */
  addOn: string | undefined;
  helmRelease: string | undefined;
}

/** An object that has the add-on's mark, and is to lose it or be deleted. */
export interface Leaving {
  entry: Entry;
  isKept: boolean;
}

export interface Comparison {
  wanted: Wanted[];
  leaving: Leaving[];
  lacksNamespace: boolean;
  refusals: Problem[];
  warnings: string[];
}

export interface Facts {
  /** Undefined while there is no cluster to ask. */
  clusterId: string | undefined;
  /** Undefined if every object is as it was verified, in which case none was even loaded. */
  comparison: Comparison | undefined;
  workloads: ObservedCondition | undefined;
}

export type Input =
  | { do: "namespace"; name: string }
  | { do: "apply"; index: number; wasMarked: boolean | undefined; isAutoscaled: boolean | undefined }
  | { do: "hook"; index: number; key: string; run: string }
  | { do: "remove-hooks"; indexes: number[]; key: string }
  | { do: "await"; workloads: Entry[] }
  | { do: "mark"; entry: Entry; seen: string | undefined }
  | { do: "unmark" | "delete"; entry: Entry };

export type AddOnAction = PlannedAction<Input>;

export type InputOf<Do extends Input["do"]> = Input & { do: Do };

/** The digest of the chart's objects, which change exactly when its hooks have to run. */
export function renderingOf({ manifests = [] }: AddOnSpec): string {
  return manifests.flatMap((manifest) => (isPrepared(manifest) && manifest.chart && manifest.upload) || []).join();
}

export function clusterOf({ goal, memo }: AddOnTarget): string {
  const ref = parseRef(goal.spec?.cluster ?? memo?.cluster ?? "");
  if (ref === undefined) throw new Error("An add-on has no cluster.");
  return formatRef(ref);
}
