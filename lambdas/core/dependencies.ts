import { DependencyGraph, describeCycle, type Relations } from "../../schemas/dependencies.ts";
import { formatRef, parseRef, type Ref } from "../../schemas/kinds.ts";
import { ConflictError, InvalidInputError } from "./errors.ts";
import { everyResource } from "./listing.ts";
import type { Store } from "./ports.ts";
import type { Desired, ResourceRecord } from "./records.ts";
import { stateOf } from "./state.ts";

/** Another resource that stands in an operation's way. */
export interface Obstacle {
  ref: string;
  /** Follows its name. */
  why: string;
  /** Work is under way that will clear it, or fail. */
  isClearing: boolean;
}

type Fleet = Map<string, ResourceRecord>;

async function readFleet(store: Store, onUnreadable?: (name: string) => void): Promise<Fleet> {
  const fleet: Fleet = new Map();
  for await (const resource of everyResource(store, onUnreadable)) fleet.set(formatRef(resource), resource);
  return fleet;
}

const isStaying = ({ desired }: ResourceRecord): boolean => desired.intent === "apply";

/** What has to converge before a resource may be changed. Refuses a cycle, which would never. */
export async function obstaclesToApplying(
  store: Store,
  subject: Ref,
  relations: Relations | undefined,
): Promise<Obstacle[]> {
  if (relations === undefined) return [];
  const ref = formatRef(subject);
  const unreadable: string[] = [];
  const fleet = await readFleet(store, (name) => unreadable.push(formatRef(parseRef(name) ?? subject)));
  // One that is on its way out serves nothing any more, and waits for nothing to be applied.
  const stored = [...fleet].map(
    ([other, each]) => [other, isStaying(each) ? each.desired.relations : undefined] as const,
  );
  const graph = new DependencyGraph([...stored, [ref, relations]]);
  const cycle = graph.cycleThrough(ref);
  if (cycle) throw new InvalidInputError([{ path: ["dependsOn"], ...describeCycle(cycle) }]);

  const unknown = relations.links.filter((link) => unreadable.includes(link));
  return [...new Set([...graph.prerequisitesOf(ref), ...relations.dependsOn, ...unknown])].flatMap((other) =>
    unreadable.includes(other)
      ? [{ ref: other, why: "cannot be read", isClearing: false }]
      : whyNotInPlace(other, fleet.get(other)),
  );
}

function whyNotInPlace(ref: string, resource: ResourceRecord | undefined): Obstacle[] {
  if (resource === undefined) return [notThere(ref)];
  if (!isStaying(resource)) return [{ ref, why: "is to be deleted", isClearing: false }];
  if (stateOf(resource).isChanging && resource.pause) return [{ ref, why: "is paused", isClearing: false }];
  if (stateOf(resource).isChanging) return [{ ref, why: "is being applied", isClearing: true }];
  return stateOf(resource).isConverged ? [] : [{ ref, why: `is ${resource.status.phase}`, isClearing: false }];
}

export function notThere(ref: string): Obstacle {
  return { ref, why: "does not exist yet", isClearing: false };
}

/** What has to go, or let go, before a resource may be deleted. */
export async function obstaclesToDeleting(store: Store, subject: Ref): Promise<(Obstacle & { stillWants: boolean })[]> {
  const ref = formatRef(subject);
  const fleet = await readFleet(store);
  const wanted = graphForDeleting(fleet, ref, ({ desired }) => [desired.relations]).dependentsOf(ref);
  const held = graphForDeleting(fleet, ref, ({ desired, applied }) => [desired.relations, applied?.relations]);
  // Submissions that crossed can leave a cycle, whose members must not wait for each other.
  const cycle = held.cycleThrough(ref) ?? [];
  return held.dependentsOf(ref).flatMap((other) => {
    const resource = fleet.get(other);
    if (resource === undefined || cycle.includes(other)) return [];
    const stillWants = isStaying(resource) && wanted.includes(other);
    return [{ ref: other, why: "still uses it", stillWants, isClearing: !stillWants && stateOf(resource).isChanging }];
  });
}

/** The changes of a set that have yet to succeed, as `Desired.after` holds them. */
export async function openChangesIn(store: Store, set: string, except: string[]): Promise<Record<string, string>> {
  const open = [...(await readFleet(store))].filter(
    ([ref, each]) => !except.includes(ref) && each.desired.set === set && isStaying(each) && !stateOf(each).isInPlace,
  );
  return Object.fromEntries(open.map(([ref, { desired }]) => [ref, desired.revision]));
}

/** What a deletion waits for: its users, and if it is a pruning, the rest of its apply. */
export async function obstaclesToRemoving(store: Store, subject: Ref, { after = {} }: Desired): Promise<Obstacle[]> {
  const obstacles: Obstacle[] = await obstaclesToDeleting(store, subject);
  const fleet = Object.keys(after).length > 0 ? await readFleet(store) : undefined;
  for (const [ref, revision] of Object.entries(after)) {
    const other = fleet?.get(ref);
    if (other?.desired.revision !== revision) {
      obstacles.push({ ref, why: "has not been applied as it was submitted with this pruning", isClearing: false });
    } else if (stateOf(other).isInPlace && other.status.phase === "Degraded") {
      obstacles.push({ ref, why: "is Degraded", isClearing: false });
    } else obstacles.push(...whyNotInPlace(ref, other));
  }
  return obstacles;
}

function graphForDeleting(
  fleet: Fleet,
  ref: string,
  relationsOf: (resource: ResourceRecord) => (Relations | undefined)[],
): DependencyGraph {
  const servedByOthers = [...fleet].flatMap(([other, resource]) =>
    other !== ref && stateOf(resource).isInPlace ? (resource.desired.relations?.serves ?? []) : [],
  );
  return new DependencyGraph(
    [...fleet].map(([other, resource]) => {
      const all = (field: keyof Relations): string[] => relationsOf(resource).flatMap((each) => each?.[field] ?? []);
      const serves = all("serves").filter((served) => other !== ref || !servedByOthers.includes(served));
      return [other, { dependsOn: all("dependsOn"), links: all("links"), serves }];
    }),
  );
}

/** `alongWith` are about to be deleted too, so they are waited for instead. */
export async function refuseIfInUse(store: Store, subject: Ref, alongWith: string[]): Promise<void> {
  const obstacles = await obstaclesToDeleting(store, subject);
  const users = obstacles.filter(({ ref, stillWants }) => stillWants && !alongWith.includes(ref)).map(({ ref }) => ref);
  if (users.length === 0) return;
  throw new ConflictError("InUse", `${formatRef(subject)} is still used by ${users.join(", ")}.`, {
    remedy: "Change those so that they do not use it, or delete them in the same command.",
  });
}
