import type { Action, Change } from "../../../schemas/api/plan.ts";
import { KINDS } from "../../../schemas/kinds/registry.ts";
import { hideSecrets, type Resource } from "../../../schemas/kinds/resource.ts";
import { changedFields, isSame } from "../../../schemas/values/diff.ts";
import { isRecord } from "../../../schemas/values/path.ts";
import type { Store } from "../ports.ts";
import type { PlannedAction } from "../provider.ts";
import { type Desired, isBoundByProtection, type OperationRecord, type ResourceRecord, UNPROTECT } from "../records.ts";

// What a submission changes in Slipway's own record. A plan shows it as actions, though no provider runs them.

export function unprotectActions(desired: Desired): Action[] {
  if (desired.policy.protect || !isBoundByProtection(desired)) return [];
  const changes = [{ field: "policy.protect", from: true, to: false }];
  return [{ key: UNPROTECT, summary: "Lift its protection from deletion", risk: "destructive", changes }];
}

/** `planned` are the other actions of the plan. */
export async function recordChanges(
  store: Store,
  operation: OperationRecord,
  stored: ResourceRecord | undefined,
  planned: PlannedAction[],
): Promise<Action[]> {
  const { type, desired, resource } = operation;
  const work = planned.filter(({ upkeep }) => !upkeep);
  if (type === "delete" || type === "orphan") return work.length > 0 ? [] : [recordChange("forget", "Forget it")];
  // After a deletion, the name belongs to a new resource.
  if (type !== "apply" || stored?.uid !== resource.uid) return [];

  const resumesRepair = stored.adopted && desired.policy.drift === "repair" && !isRepeatedAdoption(desired, stored);
  return [
    ...(await aboutRemoval(store, operation, stored)),
    ...(await aboutDocument(store, desired, work)),
    ...(resumesRepair ? [recordChange("repair", "Repair its drift, which has only been reported since adoption")] : []),
  ];
}

export function isRepeatedAdoption({ claim, revision }: Desired, stored: ResourceRecord | undefined): boolean {
  return claim !== undefined && stored?.adopted === revision;
}

/** A removal that is running and needs no more approval goes to its end, and the apply comes after it. */
async function aboutRemoval(store: Store, { desired }: OperationRecord, { active }: ResourceRecord): Promise<Action[]> {
  if (active?.type === "orphan" && !active.cancel) {
    return [recordChange("renew", "Manage it as a new resource, since it is being forgotten")];
  }
  const deletion = active?.type === "delete" && !active.cancel ? await store.operations.get(active.id) : undefined;
  if (deletion?.desired.approval && !deletion.run?.waiting) {
    const summary = "Make it anew and empty, once the deletion that is under way has finished";
    return [{ ...recordChange("renew", summary), risk: "disruptive" }];
  }
  const { intent = "apply", isRestoring } = desired.previous ?? {};
  if (isRestoring && !desired.restore)
    return [recordChange("keep", "Take the place of the restore that was asked for")];
  return intent === "apply" ? [] : [recordChange("keep", `Keep it, and call off the request to ${intent} it`)];
}

async function aboutDocument({ documents }: Store, desired: Desired, work: Action[]): Promise<Action[]> {
  const { previous, revision, set } = desired;
  if (previous === undefined) return [];
  const joins = differences({ set: previous.set }, { set });
  const joining = joins.length > 0 ? [recordChange("set", `Make it a member of set ${set}`, joins)] : [];
  if (previous.revision === revision) return joining;

  const read = async (digest: string): Promise<Resource> => hideSecrets(await documents.get<Resource>(digest));
  const [before, after] = await Promise.all([read(previous.revision), read(revision)]);
  const shown = new Set([...work, ...unprotectActions(desired)].flatMap(({ changes }) => changes.map(fieldOf)));
  // The provider's actions say what the other fields bring about.
  const handling = ["credential", ...(KINDS[after.kind].handlingFields ?? [])];
  const groups = {
    labels: differences({ labels: before.metadata.labels }, { labels: after.metadata.labels }),
    policy: differences({ policy: before.policy }, { policy: after.policy }).filter(({ field }) => !shown.has(field)),
    dependencies: differences({ dependsOn: before.dependsOn }, { dependsOn: after.dependsOn }),
    "stored spec": differences(before.spec, after.spec, work.length > 0 ? handling : undefined),
  };
  const actions = Object.entries(groups).flatMap(([what, changes]) =>
    changes.length > 0 ? [recordChange(what, `Change its ${what}`, changes)] : [],
  );
  const isUnexplained = actions.length + work.length + shown.size === 0;
  return [...joining, ...actions, ...(isUnexplained ? [recordChange("stored spec", "Change its stored spec")] : [])];
}

const fieldOf = ({ field }: Change): string => field;

function differences(before: unknown, after: unknown, only?: string[]): Change[] {
  if (!isRecord(before) || !isRecord(after)) return [];
  return (only ?? Object.keys({ ...before, ...after }))
    .filter((field) => !isSame(before[field], after[field]))
    .flatMap((field) => changedFields({ field, from: before[field], to: after[field] }));
}

function recordChange(what: string, summary: string, changes: Change[] = []): Action {
  return { key: `record:${what.replace(" ", "-")}`, summary, risk: "safe", changes };
}
