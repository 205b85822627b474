import pLimit from "p-limit";
import { DependencyGraph, describeCycle, type Relations } from "../../../schemas/kinds/dependencies.ts";
import { formatRef, KINDS, parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { ConflictError, InvalidInputError } from "../errors.ts";
import { canonicalJson } from "../ids.ts";
import type { OnUnreadable, Store } from "../ports.ts";
import { type Desired, isProtected, type ResourceRecord } from "../records.ts";
import { awaitsWindow, stateOf } from "../state.ts";

// Each question here reads only a resource's neighbours, through the store's index, and never the fleet.

/** Another resource that stands in an operation's way. */
export interface Blocker {
  ref: string;
  /** Completes a sentence that starts with `ref`. */
  why: string;
  /** Work is under way that will clear it, or fail. */
  isClearing: boolean;
  /** Nothing is wrong with it, though it may take days. */
  awaitsWindow?: boolean;
}

/** By their names. */
type Resources = Map<string, ResourceRecord>;
type RelationsOf = (resource: ResourceRecord) => Relations | undefined;

const isStaying = ({ desired }: ResourceRecord): boolean => desired.intent === "apply";
const byName = (resources: ResourceRecord[]): Resources => new Map(resources.map((each) => [formatRef(each), each]));

/** The relations of its newest spec. A resource that is being removed has none. */
const wanted: RelationsOf = (resource) => (isStaying(resource) ? resource.desired.relations : undefined);

/** What its newest spec uses, and what its applied one still does. */
const inUse: RelationsOf = ({ desired, applied }) => {
  const all = (field: "dependsOn" | "links" | "serves"): string[] =>
    [desired, applied].flatMap((each) => each?.relations?.[field] ?? []);
  return { dependsOn: all("dependsOn"), links: all("links"), serves: all("serves") };
};

/** For an apply, a record that cannot be read is skipped. A deletion fails on it, since it may be a user. */
const skip: OnUnreadable = () => undefined;

async function listBy(
  store: Store,
  index: "uses" | "serves",
  refs: string[],
  onUnreadable?: OnUnreadable,
): Promise<ResourceRecord[]> {
  // One at a time, since the first call may have to build the index.
  return (await pLimit(1).map(refs, (ref) => store.resources.listBy(`${index}/${ref}`, onUnreadable))).flat();
}

/** All that may be a prerequisite of a resource with these relations: what it names, and what serves that. */
async function readPrerequisites(
  store: Store,
  relations: Relations | undefined,
  onUnreadable = skip,
): Promise<ResourceRecord[]> {
  const named = [...(relations?.dependsOn ?? []), ...(relations?.links ?? [])];
  return [...(await store.resources.getAll(named, onUnreadable)), ...(await listBy(store, "serves", named, skip))];
}

function graphOf(
  resources: Resources,
  relationsOf: RelationsOf,
  ref: string,
  own: Relations | undefined,
): DependencyGraph {
  return new DependencyGraph([
    ...[...resources].map(([other, each]) => [other, relationsOf(each)] as const),
    [ref, own],
  ]);
}

async function findCycle(
  store: Store,
  ref: string,
  own: Relations | undefined,
  relationsOf: RelationsOf,
): Promise<string[] | undefined> {
  const ancestors: Resources = new Map();
  const toFollow = [own];
  for (const relations of toFollow) {
    for (const resource of await readPrerequisites(store, relations)) {
      if (ancestors.has(formatRef(resource)) || formatRef(resource) === ref) continue;
      ancestors.set(formatRef(resource), resource);
      toFollow.push(relationsOf(resource));
    }
  }
  return graphOf(ancestors, relationsOf, ref, own).cycleThrough(ref);
}

function refuseCycle(cycle: string[] | undefined): void {
  if (cycle) throw new InvalidInputError([{ path: ["dependsOn"], ...describeCycle(cycle) }]);
}

/** Only new relations can close a cycle, and only through a resource that something uses. */
export async function refuseIfCyclic(
  store: Store,
  subject: Ref,
  relations: Relations | undefined,
  stored: ResourceRecord | undefined,
): Promise<void> {
  const ref = formatRef(subject);
  if (relations === undefined || (stored && canonicalJson([wanted(stored)]) === canonicalJson([relations]))) return;
  const isUsed =
    relations.dependsOn.includes(ref) || (await listBy(store, "uses", [ref, ...relations.serves], skip)).length > 0;
  if (isUsed) refuseCycle(await findCycle(store, ref, relations, wanted));
}

/** Concurrent submissions can leave a cycle, whose members would wait for each other without end. */
export async function refuseIfDeadlocked(store: Store, subject: Ref, relations: Relations | undefined): Promise<void> {
  const waitedFor: RelationsOf = (resource) => (stateOf(resource).isInPlace ? undefined : wanted(resource));
  refuseCycle(await findCycle(store, formatRef(subject), relations, waitedFor));
}

/** What has to converge before a resource may be changed. */
export async function applyBlockers(
  store: Store,
  subject: Ref,
  relations: Relations | undefined,
  now: number,
): Promise<Blocker[]> {
  if (relations === undefined) return [];
  const ref = formatRef(subject);
  const unreadable: string[] = [];
  const near = byName(
    await readPrerequisites(store, relations, (name) => unreadable.push(formatRef(parseRef(name) ?? subject))),
  );
  const prerequisites = graphOf(near, wanted, ref, relations).prerequisitesOf(ref);
  return [...new Set([...prerequisites, ...relations.dependsOn, ...unreadable])].flatMap((other) =>
    unreadable.includes(other)
      ? { ref: other, why: "cannot be read", isClearing: false }
      : prerequisiteBlockers(other, near.get(other), now),
  );
}

/** One whose change waits for a window is as it was applied, and may be so for days. Once that opens, it goes first. */
function prerequisiteBlockers(ref: string, resource: ResourceRecord | undefined, now: number): Blocker[] {
  if (!resource?.applied || resource.midChange || !isStaying(resource) || !awaitsWindow(resource))
    return readinessBlockers(ref, resource);
  const isDue = (resource.status.windowOpensAt ?? Number.POSITIVE_INFINITY) <= now;
  return isDue ? [{ ref, why: "is about to be applied", isClearing: false }] : [];
}

function readinessBlockers(ref: string, resource: ResourceRecord | undefined): Blocker[] {
  if (resource === undefined) return [missingBlocker(ref)];
  const { isChanging, isConverged } = stateOf(resource);
  if (!isStaying(resource)) return [{ ref, why: "is to be deleted", isClearing: false }];
  if (awaitsWindow(resource)) return [{ ref, why: "waits for a window", isClearing: false, awaitsWindow: true }];
  if (isChanging && resource.pause) return [{ ref, why: "is paused", isClearing: false }];
  if (isChanging) return [{ ref, why: "is being applied", isClearing: true }];
  return isConverged ? [] : [{ ref, why: `is ${resource.status.phase}`, isClearing: false }];
}

export function missingBlocker(ref: string): Blocker {
  return { ref, why: "does not exist yet", isClearing: false };
}

type User = Blocker & { stillWants: boolean };

/** The resources that live in a cluster. */
export async function contentsOf(store: Store, cluster: Ref): Promise<ResourceRecord[]> {
  if (!KINDS[cluster.kind].isCluster) return [];
  const ref = formatRef(cluster);
  return (await listBy(store, "uses", [ref])).filter(({ desired }) => desired.relations?.within === ref);
}

/**
 * The resources that block this one's deletion. What is in a cluster goes with it, unless it is protected, is being
 * deleted already, or is used from outside.
 */
export async function usersBlocking(store: Store, subject: Ref): Promise<User[]> {
  const contents = await contentsOf(store, subject);
  const goesAlong = contents
    .filter((each) => !isProtected(each.desired) && (isStaying(each) || !stateOf(each).isChanging))
    .map(formatRef);
  const users = await pLimit(1).map([subject, ...contents], (used) => usersOf(store, used));
  return [...new Map(users.flat().map((user) => [user.ref, user])).values()].filter(
    ({ ref }) => !goesAlong.includes(ref),
  );
}

async function usersOf(store: Store, subject: Ref): Promise<User[]> {
  const ref = formatRef(subject);
  const stored = await store.resources.get(subject);
  if (stored === undefined) return [];
  const served = inUse(stored)?.serves ?? [];
  const users = byName(await listBy(store, "uses", [ref, ...served]));
  const stillServed = (await listBy(store, "serves", served))
    .filter((other) => formatRef(other) !== ref && stateOf(other).isInPlace)
    .flatMap(({ desired }) => desired.relations?.serves ?? []);
  const ownBy = (relationsOf: RelationsOf): Relations | undefined => {
    const own = relationsOf(stored);
    return own && { ...own, serves: own.serves.filter((each) => !stillServed.includes(each)) };
  };
  const usersBy = (relationsOf: RelationsOf): string[] =>
    graphOf(users, relationsOf, ref, ownBy(relationsOf)).dependentsOf(ref);

  const [allUsers, wanting] = [usersBy(inUse), usersBy(({ desired }) => desired.relations)];
  // The members of a cycle must not wait for each other.
  const cycle = (allUsers.length > 0 && (await findCycle(store, ref, ownBy(inUse), inUse))) || [];
  return allUsers.flatMap((other) => {
    const user = users.get(other);
    if (user === undefined || cycle.includes(other)) return [];
    const stillWants = isStaying(user) && wanting.includes(other);
    const isClearing = !stillWants && stateOf(user).isChanging;
    return [
      { ref: other, why: "still uses it", stillWants, isClearing, awaitsWindow: !stillWants && awaitsWindow(user) },
    ];
  });
}

/** The changes of a set that have yet to succeed, as `Desired.after` holds them. */
export async function openChangesIn(store: Store, set: string, except: string[]): Promise<Record<string, string>> {
  const open = [...byName(await store.resources.listBy(`open/${set}`))].filter(([ref]) => !except.includes(ref));
  return Object.fromEntries(open.map(([ref, { desired }]) => [ref, desired.revision]));
}

/** What a deletion waits for: its users, and if it is a pruning, the rest of its apply. */
export async function deleteBlockers(store: Store, subject: Ref, { after = {} }: Desired): Promise<Blocker[]> {
  const others = byName(await store.resources.getAll(Object.keys(after)));
  const unfinished = Object.entries(after).flatMap(([ref, revision]): Blocker[] => {
    const other = others.get(ref);
    if (other?.desired.revision !== revision) {
      return [{ ref, why: "has not been applied as it was submitted with this pruning", isClearing: false }];
    }
    const isDegraded = stateOf(other).isInPlace && other.status.phase === "Degraded";
    return isDegraded ? [{ ref, why: "is Degraded", isClearing: false }] : readinessBlockers(ref, other);
  });
  return [...(await usersBlocking(store, subject)), ...unfinished];
}

/** `alongWith` are about to be deleted too, so they are waited for instead. */
export async function refuseIfInUse(store: Store, subject: Ref, alongWith: string[]): Promise<void> {
  const blockers = await usersBlocking(store, subject);
  const users = blockers.filter(({ ref, stillWants }) => stillWants && !alongWith.includes(ref)).map(({ ref }) => ref);
  if (users.length === 0) return;
  throw new ConflictError("InUse", `${formatRef(subject)} is still used by ${users.join(", ")}.`, {
    remedy: "Change those so that they do not use it, or delete them in the same command.",
  });
}
