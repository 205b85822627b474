import { termsAmong } from "../../client/apply.ts";
import { isForbidden } from "../../client/http-errors.ts";
import { isLeftAsItIs, showPreviews } from "../../client/previews.ts";
import { findLeftovers } from "../../client/prune.ts";
import { reportRollout } from "../../client/rollouts.ts";
import type { Job } from "../../client/track.ts";
import { Uploader } from "../../client/upload.ts";
import type { Checked } from "../../schemas/api/problem.ts";
import { paceShape, ROLLOUT_LIMITS, type Rollout, type RolloutRequest } from "../../schemas/api/rollouts.ts";
import { assignWaves, type Candidate } from "../../schemas/api/waves.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import { relationsOf } from "../../schemas/kinds/dependencies.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { check, closed } from "../../schemas/values/check.ts";
import type { Context } from "../context.ts";
import { CliError, type ExitCode } from "../errors.ts";
import { resolveLocalFiles } from "../files/prepare.ts";
import { loadSpecs } from "../files/specs.ts";
import { renderWaves } from "../render/rollouts.ts";
import { printable } from "../render/text.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { hasSucceeded } from "../work/outcome.ts";
import { type ApplyOptions, announceUpload, consentToApply } from "./apply.ts";

interface WaveOptions extends ApplyOptions {
  file?: string[];
  waves?: string;
  soak?: string;
}

type Pace = Omit<RolloutRequest, "previews">;

export async function applyInWaves(context: Context, options: WaveOptions): Promise<ExitCode> {
  const { file, waves, soak } = options;
  if (waves === undefined)
    throw new CliError("InvalidArguments", "--soak needs --waves.", "For one wave: --waves 100%");
  if (file === undefined) throw new CliError("InvalidArguments", "Say what to roll out.", "Name files with -f.");
  const pace = accepted(check(closed(paceShape), { waves: waves.split(",").map((wave) => wave.trim()), soak }));
  const specs = await loadSpecs(context, file);
  if (specs.length > ROLLOUT_LIMITS.members) {
    const message = `A rollout takes up to ${ROLLOUT_LIMITS.members} resources, and these are ${specs.length}.`;
    throw new CliError("InvalidArguments", message, "Split them into several rollouts.");
  }
  return await withService(context, (connected) => rollOut(connected, specs, pace, options), { announce: true });
}

async function rollOut(
  connected: Connected,
  specs: SourcedResource[],
  pace: Pace,
  options: ApplyOptions,
): Promise<ExitCode> {
  const { api, terminal } = connected;
  await findLeftovers(connected, specs, options);
  const submissions = await resolveLocalFiles(connected, specs, options);
  const halted = await haltedForerunners(connected, specs, pace);
  for (const id of halted) terminal.say(`This takes the place of rollout ${printable(id)}, which has halted.`);
  const termsOf = termsAmong(specs, { ...options, overrideRollout: [...halted, ...(options.overrideRollout ?? [])] });
  const jobs = submissions.map(
    ({ resource, locate }): Job => ({
      ref: refOf(resource),
      locate,
      start: () => api.changes.apply(resource, "preview", termsOf(resource)),
    }),
  );
  const previews = await showPreviews(connected, jobs);
  if (!previews.every(hasSucceeded)) {
    const failed = previews.filter((outcome) => !hasSucceeded(outcome));
    return report(terminal, failed);
  }
  const candidates = submissions.map(
    ({ resource }, index): Candidate => ({
      ref: formatRef(refOf(resource)),
      labels: resource.metadata.labels,
      relations: relationsOf(resource),
      upToDate: previews[index]?.upToDate === true,
      leftTo: previews[index]?.leftTo,
    }),
  );
  const waves = accepted(assignWaves(pace.waves, candidates));
  if (previews.every(isLeftAsItIs)) return report(terminal, previews);

  terminal.say(renderWaves(waves, pace));
  const { destructive } = await consentToApply(terminal, options)(previews);
  terminal.say();
  const uploader = new Uploader(api);
  for (const { uploads } of submissions) await uploader.ensure(uploads, (upload) => announceUpload(terminal, upload));

  const rollout = await api.rollouts.submit({ ...pace, previews: previews.map(({ id }) => id) });
  if (options.wait) terminal.say(`The service carries ${rollout.id} out, also if you stop watching.`);
  return await reportRollout(connected, destructive ? await approved(connected, rollout) : rollout, options.wait);
}

/** Corrected files, in the same waves, are the way on from a halt: what failed has to pass first again. */
async function haltedForerunners({ api }: Connected, specs: SourcedResource[], pace: Pace): Promise<string[]> {
  const refs = new Set(specs.map(({ resource }) => formatRef(refOf(resource))));
  const forerunners: string[] = [];
  for (const { id, state, waves, wavesDone } of await api.rollouts.list()) {
    const theirs = waves.map(({ selector }) => selector);
    if (state !== "Halted" || pace.waves.filter((each) => theirs.includes(each)).join() !== theirs.join()) continue;
    const failed = (await api.rollouts.members(id)).filter(({ wave }) => wave === wavesDone + 1);
    if (failed.every(({ resource }) => refs.has(resource))) forerunners.push(id);
  }
  return forerunners;
}

async function approved({ api, terminal }: Connected, rollout: Rollout): Promise<Rollout> {
  if (rollout.state !== "AwaitingApproval") return rollout;
  try {
    return await api.rollouts.approve(rollout.id);
  } catch (error) {
    if (!isForbidden(error)) throw error;
    terminal.say("It is submitted, but someone with the approver managed policy has to approve it.");
    return rollout;
  }
}

/** Tells a problem by the option that it is in. */
function accepted<T>(checked: Checked<T>): T {
  if (checked.ok) return checked.value;
  const problems = checked.problems.map(({ path, message, remedy }) => ({ field: `--${path[0]}`, message, remedy }));
  throw new CliError("InvalidArguments", "It cannot be rolled out like this.", "Nothing was changed.", { problems });
}
