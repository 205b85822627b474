import pLimit from "p-limit";
import { destructiveActionsOf, type Plan } from "../../../schemas/api/plan.ts";
import { ROLLOUT_LIMITS, type RolloutRequest } from "../../../schemas/api/rollouts.ts";
import { assignWaves, type Candidate } from "../../../schemas/api/waves.ts";
import { formatRef, KINDS } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { withoutOneTimeFields } from "../desired.ts";
import { InvalidInputError } from "../errors.ts";
import { digestOf } from "../ids.ts";
import type { Ports } from "../ports.ts";
import { taskOf } from "../records.ts";
import { missingUploads } from "../requests/validate.ts";
import { holdOn, type PendingMember, pendingMembers } from "./holds.ts";
import { launch } from "./launch.ts";
import { READS_AT_ONCE } from "./members.ts";
import { type Member, type RolloutRecord, started } from "./records.ts";

/**
 * Accepts a rollout with one conditional write. Its previews have stored the specs and their secrets already, a request
 * each, so this one stays small however large they are.
 */
export async function submitRollout(
  ports: Ports,
  request: RolloutRequest,
  requestedBy: string,
): Promise<RolloutRecord> {
  const { store, clock, log } = ports;
  // A request that is sent again finds the rollout that it made.
  const id = `ro-${digestOf(request)}`;
  const known = await store.rollouts.get(id);
  if (known) return launch(ports, known).then(() => known);
  const pending = await pendingMembers(ports, [id]);
  const candidates = await pLimit(READS_AT_ONCE).map(request.previews, (preview, index) =>
    candidateOf(ports, preview, index, pending),
  );
  const twice = candidates.find(({ ref }, index) => candidates.findIndex((other) => other.ref === ref) !== index);
  if (twice) throw invalid([], `has ${twice.ref} twice`, "Give one preview for each resource.");
  const waves = assignWaves(request.waves, candidates);
  if (!waves.ok) throw new InvalidInputError(waves.problems);

  const members = waves.value.map((wave) => wave.members.map(({ member }) => member));
  if (members.length === 0) throw invalid([], "shows nothing to change", "There is no need for a rollout.");
  if (Buffer.byteLength(JSON.stringify(members)) > ROLLOUT_LIMITS.planBytes) {
    throw invalid([], "makes a plan of more than 4 MiB", "Split it into several rollouts.");
  }
  const rollout = started({
    id,
    members: await store.documents.put(members),
    waves: waves.value.map(({ selector, members: inWave }) => ({
      selector,
      size: inWave.length,
      isDestructive: inWave.some(({ member }) => member.destructive.length > 0),
    })),
    soak: request.soak,
    requestedBy,
    createdAt: clock.now(),
    wavesSubmitted: 0,
    wavesDone: 0,
    attempt: 0,
  });
  const stored = (await store.rollouts.update(rollout.id, (current) => current ?? rollout)) ?? rollout;
  log.info("Rollout accepted", { rolloutId: stored.id, requestedBy });
  await launch(ports, stored);
  return stored;
}

async function candidateOf(
  ports: Ports,
  id: string,
  index: number,
  pending: PendingMember[],
): Promise<Candidate & { member: Member }> {
  const { operations, documents } = ports.store;
  const preview = await operations.get(id);
  const isOfApply = preview?.preview && preview.type === "apply" && !taskOf(preview);
  if (!isOfApply || preview.outcome?.state !== "Succeeded" || preview.plan === undefined) {
    throw invalid([index], "is not a successful preview of an apply", "Preview it again, and wait for the plan.");
  }
  const { resource, desired, outcome } = preview;
  const ref = formatRef(resource);
  if (desired.claim) throw invalid([index], `adopts ${ref}`, "Adopt it with an apply of its own first.");
  // Another rollout may have been accepted since the preview.
  const others = pending.filter(({ rollout }) => !preview.overrides?.includes(rollout.id));
  if (others.length > 0 && !outcome.leftTo && !outcome.upToDate) {
    const hold = holdOn(others, resource, await ports.store.resources.get(resource), desired.revision);
    if (hold) throw hold.refusal;
  }
  // A preview needs only an upload's digest.
  if (KINDS[resource.kind].uploadFields) {
    const [missing] = await missingUploads(ports, await documents.get<Resource>(desired.revision));
    if (missing) throw invalid([index], `is of ${ref}, which ${missing.message}`, missing.remedy);
  }
  const destructive = destructiveActionsOf(await documents.get<Plan>(preview.plan));
  const replaces = desired.previous?.revision === desired.revision ? undefined : desired.previous?.revision;
  const member = {
    resource,
    desired: withoutOneTimeFields(desired),
    destructive,
    replaces,
    upToDate: outcome.upToDate,
  };
  const { labels, relations } = desired;
  return { ref, labels, relations, upToDate: outcome.upToDate === true, leftTo: outcome.leftTo, member };
}

function invalid(path: number[], message: string, remedy: string): InvalidInputError {
  return new InvalidInputError([{ path: ["previews", ...path], message, remedy }]);
}
