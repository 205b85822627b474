import pLimit from "p-limit";
import type { Claim } from "../../../schemas/api/bodies.ts";
import type { RolloutRequest } from "../../../schemas/api/rollouts.ts";
import { relationsOf } from "../../../schemas/kinds/dependencies.ts";
import { formatRef, KINDS, parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { type Resource, refOf } from "../../../schemas/kinds/resource.ts";
import { type Right, rightsOf } from "../../../schemas/kinds/settings/teams.ts";
import { isSame } from "../../../schemas/values/diff.ts";
import { valueAt } from "../../../schemas/values/path.ts";
import type { Reach, Standing } from "../../engine/access/reach.ts";
import type { ResourceRecord } from "../../engine/records.ts";
import { notAdministrator } from "../administration.ts";
import { ForbiddenError } from "../problems.ts";
import { requireInputs } from "./inputs.ts";
import { notGranted, READS_AT_ONCE, requireAt, requireAtRollouts, SEE_GRANTS } from "./rights.ts";

// A team's spec must stay within its grants, and so must all that the spec names.

interface Terms {
  /** `plan` only looks. */
  right: Right;
  isPreview: boolean;
  claim?: Claim | undefined;
  /** What is about to be applied too, by its ref. */
  coming: Map<string, Standing>;
}

export async function requireSpec(reach: Reach, resource: Resource, terms: Terms): Promise<void> {
  const { right, isPreview, claim, coming } = terms;
  const ref = refOf(resource);
  const relations = relationsOf(resource);
  const { dependsOn = [], links = [], serves = [], within } = relations ?? {};
  if (claim) {
    const remedy = "Have an operator apply it once, with labels that your grants match.";
    throw new ForbiddenError(`A team may not ${claim} anything, since what exists may be anyone's.`, remedy);
  }

  const stored = await reach.stored(ref);
  const own = await reach.standingOf({ ...ref, desired: { labels: resource.metadata.labels, relations } });
  const toBe = own.length > 0 ? own : (coming.get(within ?? "") ?? []);
  if (!reach.may(right, toBe)) {
    if (toBe === "settings") throw notAdministrator();
    if (within) throw notGranted(right, within);
    const message = `You have no grant of ${right} on ${formatRef(ref)} with these labels.`;
    throw new ForbiddenError(message, `Give it labels that a grant matches. ${SEE_GRANTS}`);
  }
  if (stored) refuseGain(reach, ref, await standingIfTheirs(reach, right, stored), toBe);
  else await requireUnclaimed(reach, right, ref);

  const entry = await entryNeeded(reach, right, resource, stored);
  if (entry && !reach.may(entry, toBe)) {
    const message = `This spec of ${formatRef(ref)} reaches into ${within ?? "the cluster"}, so it needs ${entry} too.`;
    throw new ForbiddenError(message, SEE_GRANTS);
  }

  // What is missing could be made by anyone later, and the change that waits for it would then go ahead.
  for (const other of dependsOn.flatMap((text) => parseRef(text) ?? [])) {
    if (!coming.has(formatRef(other)) || (await reach.stored(other))) await requireAt(reach, "view", other);
  }
  // A link gives the use of its target. One that Slipway does not manage is up to the credential.
  for (const other of [...links, ...serves].flatMap((text) => parseRef(text) ?? [])) {
    if (await reach.stored(other)) await requireAt(reach, right, other);
  }
  await requireInputs(reach, reach.teamsThatMay(right, toBe), resource, isPreview);
}

function nameTaken(ref: Ref): ForbiddenError {
  return new ForbiddenError(`The name ${formatRef(ref)} is not your team's to use.`, `Choose another. ${SEE_GRANTS}`);
}

export async function standingIfTheirs(reach: Reach, right: Right, stored: ResourceRecord): Promise<Standing> {
  const standing = await reach.standingOf(stored);
  if (reach.may(right, standing)) return standing;
  throw reach.may("view", standing) ? notGranted(right, formatRef(stored)) : nameTaken(stored);
}

/** Others' resources may wait for a name, and backups outlive their cluster. Whoever took the name would get both. */
async function requireUnclaimed(reach: Reach, right: Right, ref: Ref): Promise<void> {
  const { store, backups } = reach.ports;
  const users = await store.resources.listBy(`uses/${formatRef(ref)}`, () => undefined);
  const areTheirs = await pLimit(READS_AT_ONCE).map(users, (user) => reach.mayAt(right, user));
  if (areTheirs.includes(false) || (KINDS[ref.kind].hasBackups && (await backups.list(ref)).length > 0)) {
    throw nameTaken(ref);
  }
}

function refuseGain(reach: Reach, ref: Ref, before: Standing, after: Standing): void {
  const granted = new Set(reach.teams.flatMap(({ grants }) => grants.flatMap(rightsOf)));
  const gained = [...granted].filter((right) => reach.may(right, after) && !reach.may(right, before));
  if (gained.length === 0) return;
  const message = `These labels would give you ${gained.join(", ")} on ${formatRef(ref)}.`;
  throw new ForbiddenError(message, "Keep its labels, or have an operator change them.");
}

/** Whoever chooses a cluster's objects, its nodes' scripts or its identity provider is as good as its admin. */
async function entryNeeded(
  { ports }: Reach,
  right: Right,
  { kind, spec }: Resource,
  stored: ResourceRecord | undefined,
): Promise<Right | undefined> {
  // An add-on's plan shows the live objects.
  if (KINDS[kind].within) return right === "plan" ? "enter:view" : "enter:admin";
  if (right === "plan" || !KINDS[kind].isCluster) return undefined;
  if (kind !== "DigitalOceanCluster") return "enter:admin";
  const before = stored && (await ports.store.documents.get<Resource>(stored.desired.revision));
  return isSame(valueAt(spec, ["sso"]), valueAt(before, ["spec", "sso"])) ? undefined : "enter:admin";
}

/** Anyone may have made the previews, so each is judged as if the caller submitted it now. */
export async function requirePreviews(reach: Reach, right: Right, request: RolloutRequest): Promise<void> {
  const { operations, documents } = reach.ports.store;
  const limit = pLimit(READS_AT_ONCE);
  const previews = await limit.map(request.previews, async (id) => {
    const preview = await operations.get(id);
    if (preview && (await reach.mayAtWork(right, preview, preview))) return preview;
    throw notGranted(right, `the resource of preview ${id}`);
  });
  const overrides = previews.flatMap((preview) => preview.overrides ?? []);
  await requireAtRollouts(reach, right, [...new Set([...overrides, ...(request.replaces ?? [])])]);

  const applies = previews.filter(({ type }) => type === "apply");
  const coming = new Map(applies.map(({ resource, desired }) => [formatRef(resource), [desired.labels]]));
  await limit.map(previews, async ({ type, resource, desired }) => {
    if (type !== "apply") return requireAt(reach, right, resource);
    await requireSpec(reach, await documents.get<Resource>(desired.revision), { right, isPreview: false, coming });
  });
}
