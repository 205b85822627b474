import { actionsOf } from "../../../schemas/api/plan.ts";
import { formatRef } from "../../../schemas/kinds/registry.ts";
import { iso } from "../clock.ts";
import { describeBlockers } from "../loop/wait.ts";
import { readPauses } from "../pause.ts";
import type { Ports, Store } from "../ports.ts";
import type { Observed, ProviderPlan } from "../provider.ts";
import type { OperationRecord, ResourceRecord } from "../records.ts";
import { type Blocker, contentsOf, usersBlocking } from "../rules/dependencies.ts";
import { holdWarnings } from "../scaling/holds.ts";

export interface WarningContext {
  operation: OperationRecord;
  stored: ResourceRecord | undefined;
  plan: ProviderPlan;
  presence: Observed["presence"];
  adopts: boolean;
  blockers: Blocker[];
}

/** Warnings that come from Slipway's own records, which a provider cannot see. */
export async function warningsAbout(ports: Ports, context: WarningContext): Promise<string[]> {
  const warnings = await Promise.all([
    aboutPast(ports.store, context),
    aboutDependents(ports.store, context),
    aboutContents(ports.store, context),
    aboutAdoption(context),
    aboutWaiting(context),
    aboutPause(ports, context),
    holdWarnings(ports.store, context.operation, context.stored),
  ]);
  return warnings.flat().filter((warning) => warning !== undefined);
}

async function aboutPast(store: Store, { operation, stored, presence }: WarningContext): Promise<string | undefined> {
  if (operation.type !== "apply" || presence === "present" || operation.desired.restore) return undefined;
  if (stored?.applied) return "It has existed before, and is gone. This makes a new, empty one.";
  if (!operation.preview) return undefined;
  const { items } = await store.operations.listFor(operation.resource);
  const last = items.find(({ outcome }) => outcome?.state === "Succeeded");
  if (last?.type !== "delete") return undefined;
  const day = iso(last.createdAt).slice(0, "YYYY-MM-DD".length);
  return `It has existed before, and was deleted by ${last.requestedBy} on ${day}. This makes a new, empty one.`;
}

/** Names the dependents that may break because this resource is replaced, or stops serving something. */
async function aboutDependents(store: Store, { operation, stored, plan }: WarningContext): Promise<string | undefined> {
  const servesLess = stored?.applied?.relations?.serves.some(
    (ref) => !operation.desired.relations?.serves.includes(ref),
  );
  if (stored === undefined || !(servesLess || actionsOf(plan).some(({ replaces }) => replaces))) return undefined;
  const users = (await usersBlocking(store, stored)).map(({ ref }) => ref);
  if (users.length === 0) return undefined;
  return `These rely on what this change takes away, and may break or block it: ${users.join(", ")}.`;
}

async function aboutContents(store: Store, { operation, stored, plan }: WarningContext): Promise<string | undefined> {
  const isReplaced = actionsOf(plan).some(({ replaces }) => replaces);
  if (stored === undefined || (operation.type === "apply" && !isReplaced)) return undefined;
  const contents = (await contentsOf(store, stored)).map(formatRef).join(", ");
  const fate = isReplaced
    ? "installed again in the new cluster, without their data"
    : `${operation.type === "delete" ? "deleted" : "forgotten"} with it`;
  return contents ? `Its add-ons are ${fate}: ${contents}.` : undefined;
}

function aboutAdoption({ operation, adopts }: WarningContext): string | undefined {
  if (!adopts || operation.desired.policy.drift !== "repair") return undefined;
  return "Its drift is only reported, and not repaired, until it is applied without adopting.";
}

function aboutWaiting({ operation, blockers }: WarningContext): string | undefined {
  const unforeseen = blockers.filter(({ ref }) => !operation.alongWith?.includes(ref));
  return unforeseen.length > 0 ? `It has to wait: ${describeBlockers(unforeseen)}.` : undefined;
}

async function aboutPause(ports: Ports, { operation, stored }: WarningContext): Promise<string | undefined> {
  const pause = operation.preview ? (await readPauses(ports))(stored ?? operation.resource) : undefined;
  if (pause === undefined) return undefined;
  const end = pause.until ? iso(pause.until).replace(/\.\d+/, "") : "it is resumed";
  const subject = pause.scope === "service" ? "The whole service" : "It";
  return `${subject} is paused by ${pause.by}, so nothing is changed or repaired until ${end}.`;
}
