import pLimit from "p-limit";
import { actionsOf, actionsToApprove, type Plan } from "../../../schemas/api/plan.ts";
import { ROLLOUT_LIMITS, type RolloutRequest } from "../../../schemas/api/rollouts.ts";
import { formatRef, KINDS } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { SETTINGS } from "../../../schemas/kinds/settings/kind.ts";
import { assignWaves } from "../../../schemas/waves/assign.ts";
import type { Candidate } from "../../../schemas/waves/model.ts";
import { withoutOneTimeFields } from "../desired.ts";
import { InvalidInputError } from "../errors.ts";
import { digestOf } from "../ids.ts";
import type { Ports } from "../ports.ts";
import { taskOf } from "../records.ts";
import { missingUploads } from "../requests/validate.ts";
import { existingRollout } from "./control.ts";
import { holdOn, type PendingMember, pendingMembers } from "./holds.ts";
import { launch } from "./launch.ts";
import { READS_AT_ONCE } from "./members.ts";
import { type Member, type RolloutRecord, started } from "./records.ts";
import { viewMembers } from "./views.ts";

/**
 * Accepts a rollout with one conditional write. Its previews have stored the specs and their secrets already, a request
 * each, so this one stays small however large they are.
 */
export async function submitRollout(
  ports: Ports,
  request: RolloutRequest,
  submitter: Pick<RolloutRecord, "requestedBy" | "reason">,
): Promise<RolloutRecord> {
  const { store, clock, log } = ports;
  // A request that is sent again finds the rollout that it made.
  const id = `ro-${digestOf(request)}`;
  const known = await store.rollouts.get(id);
  if (known) return launch(ports, known).then(() => known);
  const { replaces = [], exactly } = request;
  const pending = await pendingMembers(ports, [id]);
  const previewed = await pLimit(READS_AT_ONCE).map(request.previews, (preview, index) =>
    candidateOf(ports, preview, index, pending, submitter),
  );
  const unproven = await unprovenIn(ports, replaces);
  const labelsOf = await clusterLabels(ports, previewed);
  const candidates = previewed.map((each) => ({
    ...each,
    labels: { ...labelsOf.get(each.relations?.within), ...each.labels },
    isUnproven: unproven.has(each.ref),
    member: { ...each.member, isUnproven: unproven.has(each.ref), ...(!exactly && { fingerprint: undefined }) },
  }));
  const twice = candidates.find(({ ref }, index) => candidates.findIndex((other) => other.ref === ref) !== index);
  if (twice) throw invalid([], `has ${twice.ref} twice`, "Give one preview for each resource.");
  const waves = assignWaves(request, candidates);
  if (!waves.ok) throw new InvalidInputError(waves.problems);

  const members = waves.value.map((wave) => wave.members.map(({ member }) => member));
  if (members.length === 0) throw invalid([], "shows nothing to change", "There is no need for a rollout.");
  if (Buffer.byteLength(JSON.stringify(members)) > ROLLOUT_LIMITS.planBytes) {
    throw invalid([], "makes a plan of more than 4 MiB", "Split it into several rollouts.");
  }
  const rollout = started({
    id,
    members: await store.documents.put(members),
    waves: waves.value.map(({ members: inWave, ...wave }) => ({
      ...wave,
      size: inWave.length,
      isDestructive: inWave.some(({ member }) => member.destructive.length > 0),
    })),
    soak: request.soak,
    ...submitter,
    replaces,
    createdAt: clock.now(),
    wavesSubmitted: 0,
    wavesDone: 0,
    attempt: 0,
  });
  const stored = (await store.rollouts.update(rollout.id, (current) => current ?? rollout)) ?? rollout;
  log.info("Rollout accepted", { rolloutId: stored.id, requestedBy: submitter.requestedBy });
  await launch(ports, stored);
  return stored;
}

async function unprovenIn(ports: Ports, ids: string[]): Promise<Set<string>> {
  const members = await pLimit(READS_AT_ONCE).map(ids, async (id) =>
    viewMembers(ports, existingRollout(await ports.store.rollouts.get(id))),
  );
  return new Set(members.flat().flatMap(({ resource, isUnproven }) => (isUnproven ? resource : [])));
}

/** Of the clusters that the candidates are in: as they are to be, or else as they are stored. */
async function clusterLabels(
  { store }: Ports,
  candidates: Candidate[],
): Promise<Map<string | undefined, Candidate["labels"]>> {
  const known = new Map(candidates.map(({ ref, labels }) => [ref, labels]));
  const others = candidates.flatMap(({ relations }) => relations?.within ?? []).filter((ref) => !known.has(ref));
  const stored = await store.resources.getAll([...new Set(others)]);
  return new Map([...known, ...stored.map((each) => [formatRef(each), each.desired.labels] as const)]);
}

async function candidateOf(
  ports: Ports,
  id: string,
  index: number,
  pending: PendingMember[],
  submitter: Pick<RolloutRecord, "reason">,
): Promise<Candidate & { member: Member }> {
  const { operations, documents } = ports.store;
  const preview = await operations.get(id);
  const isOfChange = preview?.preview && ["apply", "delete"].includes(preview.type) && !taskOf(preview);
  if (!isOfChange || preview.outcome?.state !== "Succeeded" || preview.plan === undefined) {
    throw invalid(
      [index],
      "is not a successful preview of an apply or a deletion",
      "Preview it again, and wait for the plan.",
    );
  }
  const { resource, desired, outcome } = preview;
  const [ref, isDeletion] = [formatRef(resource), preview.type === "delete"];
  if (resource.kind === SETTINGS.kind) throw invalid([index], `is of ${ref}`, "Apply the settings on their own.");
  if (desired.skipsWindow && !submitter.reason?.message)
    throw invalid([index], "goes ahead of a window", "Give the rollout a reason.");
  if (desired.claim) throw invalid([index], `adopts ${ref}`, "Adopt it with an apply of its own first.");
  // Another rollout may have been accepted since the preview.
  const others = pending.filter(({ rollout }) => !preview.overrides?.includes(rollout.id));
  if (others.length > 0 && !outcome.leftTo && !outcome.upToDate) {
    const hold = holdOn(others, resource, await ports.store.resources.get(resource), desired.revision);
    if (hold) throw hold.refusal;
  }
  // A preview needs only an upload's digest.
  if (!isDeletion && KINDS[resource.kind].uploadFields) {
    const [missing] = await missingUploads(ports, await documents.get<Resource>(desired.revision));
    if (missing) throw invalid([index], `is of ${ref}, which ${missing.message}`, missing.remedy);
  }
  const plan = await documents.get<Plan>(preview.plan);
  const upToDate = !isDeletion && actionsOf(plan).length === 0;
  const replaces = desired.previous?.revision === desired.revision ? undefined : desired.previous?.revision;
  const member = {
    resource,
    desired: { ...withoutOneTimeFields(desired), skipsWindow: desired.skipsWindow },
    destructive: actionsToApprove(plan),
    replaces,
    upToDate,
    fingerprint: outcome.fingerprint,
  };
  const { labels, relations } = desired;
  return { ref, labels, relations, upToDate, isDeletion, leftTo: outcome.leftTo, member };
}

function invalid(path: number[], message: string, remedy: string): InvalidInputError {
  return new InvalidInputError([{ path: ["previews", ...path], message, remedy }]);
}
