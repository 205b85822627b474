import { setTimeout as sleep } from "node:timers/promises";
import type { Checked } from "../schemas/api/problem.ts";
import { type Pace, paceShape, type Rollout } from "../schemas/api/rollouts.ts";
import { assignWaves, type Candidate } from "../schemas/api/waves.ts";
import { relationsOf } from "../schemas/kinds/dependencies.ts";
import { check, closed } from "../schemas/values/check.ts";
import type { ApiClient } from "./api.ts";
import { type ApplyOptions, applyRequests, type PreparedResource } from "./apply.ts";
import { askForConsent } from "./changes.ts";
import { ClientError, unlessForbidden } from "./errors.ts";
import { interruptible } from "./interruption.ts";
import type { ClientContext } from "./io.ts";
import { needsNoChange, previewAll } from "./previews.ts";
import { refString } from "./refs.ts";
import { hasSucceeded, type OperationResult } from "./track.ts";
import { Uploader } from "./upload.ts";

const POLL_MS = { loopback: 200, remote: 3000 };

export function parsePace(waves: string[], soak: string | undefined): Pace {
  return requireValid(check(closed(paceShape), { waves, soak }));
}

/** Previews, asks and submits a rollout. Gives the previews instead if they failed, or found nothing to change. */
export async function startRollout(
  client: ClientContext,
  resources: PreparedResource[],
  pace: Pace,
  options: ApplyOptions = {},
): Promise<Rollout | OperationResult[]> {
  const { api, io } = client;
  const replaced = await findReplacedRollouts(api, resources, pace);
  for (const id of replaced) io.notify({ type: "replacingRollout", id });
  const overrideRollout = [...replaced, ...(options.overrideRollout ?? [])];
  const previews = await previewAll(client, applyRequests(resources, { ...options, overrideRollout }));
  if (!previews.every(hasSucceeded)) return previews.filter((result) => !hasSucceeded(result));

  const candidates = resources.map(
    ({ resource }, index): Candidate => ({
      ref: refString(resource),
      labels: resource.metadata.labels,
      relations: relationsOf(resource),
      upToDate: previews[index]?.upToDate === true,
      leftTo: previews[index]?.leftTo,
    }),
  );
  const waves = requireValid(assignWaves(pace.waves, candidates));
  if (previews.every(needsNoChange)) return previews;
  io.notify({ type: "wavesAssigned", waves, pace });
  const allowDestructive = await askForConsent(io, previews, options);

  await new Uploader(client).ensure(resources.flatMap(({ uploads = [] }) => uploads));
  const rollout = await api.call("submitRollout", { body: { ...pace, previews: previews.map(({ id }) => id) } });
  if (options.wait !== false) io.notify({ type: "rolloutSubmitted", rollout });
  if (!allowDestructive || rollout.state !== "AwaitingApproval") return rollout;
  const approved = await unlessForbidden(api.call("approveRollout", rollout));
  if (!approved) io.notify({ type: "approverNeeded" });
  return approved ?? rollout;
}

/** Polls a rollout until it has ended or needs someone. */
export function followRollout(client: ClientContext, started: Rollout): Promise<Rollout> {
  const { api, io } = client;
  async function poll(signal: AbortSignal): Promise<Rollout> {
    let rollout = started;
    while (rollout.state === "Running") {
      io.notify({ type: "rolloutProgress", rollout });
      await sleep(api.isLocal ? POLL_MS.loopback : POLL_MS.remote, undefined, { signal });
      rollout = await api.call("getRollout", rollout);
    }
    return rollout;
  }
  const message = `Stopped watching. The service is still carrying out rollout ${started.id}.`;
  const remedy = `To follow it again: slipway rollout watch ${started.id}`;
  return interruptible(client, poll, () => ({ message, remedy }));
}

/** A halted rollout is replaced by one with the same waves that includes its failed wave, which then has to pass again. */
async function findReplacedRollouts(api: ApiClient, resources: PreparedResource[], pace: Pace): Promise<string[]> {
  const refs = new Set(resources.map(({ resource }) => refString(resource)));
  const replaced: string[] = [];
  for (const { id, state, waves, wavesDone } of await api.list("listRollouts")) {
    const theirs = waves.map(({ selector }) => selector);
    if (state !== "Halted" || pace.waves.filter((each) => theirs.includes(each)).join() !== theirs.join()) continue;
    const failed = (await api.list("listRolloutMembers", { id })).filter(({ wave }) => wave === wavesDone + 1);
    if (failed.every(({ resource }) => refs.has(resource))) replaced.push(id);
  }
  return replaced;
}

/** Names each problem by the option that it is in. */
function requireValid<T>(checked: Checked<T>): T {
  if (checked.ok) return checked.value;
  const problems = checked.problems.map(({ path, message, remedy }) => ({ field: `--${path[0]}`, message, remedy }));
  throw new ClientError("InvalidArguments", "It cannot be rolled out like this.", "Nothing was changed.", problems);
}
