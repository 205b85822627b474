import type { Api } from "../../client/api.ts";
import { type TermOptions, termsAmong } from "../../client/apply.ts";
import { type Change, type ChangeOptions, type Consent, makeChanges } from "../../client/changes.ts";
import { actionsIn } from "../../client/previews.ts";
import { findLeftovers, type Pruning } from "../../client/prune.ts";
import type { ApplyTerms } from "../../client/requests.ts";
import { requireAsReviewed, requireSameService } from "../../client/saved-plan.ts";
import type { Reporter } from "../../client/track.ts";
import { type Upload, Uploader } from "../../client/upload.ts";
import type { Operation } from "../../schemas/api/bodies.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { count } from "../../schemas/values/words.ts";
import type { Context } from "../context.ts";
import { CliError, type ExitCode } from "../errors.ts";
import type { KeyOptions } from "../files/logins.ts";
import { readPlanFile } from "../files/plan-file.ts";
import { resolveLocalFiles, type Submission } from "../files/prepare.ts";
import { loadSpecs } from "../files/specs.ts";
import { mebibytes, printable } from "../render/text.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { ask, requireYes } from "../terminal/prompts.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { hasSucceeded, type Outcome } from "../work/outcome.ts";

export interface ApplyOptions extends ChangeOptions, KeyOptions, TermOptions {
  allowDestructive?: boolean;
}

interface CommandOptions extends ApplyOptions {
  file?: string[];
  plan?: string;
}

export async function apply(context: Context, options: CommandOptions): Promise<ExitCode> {
  if (options.plan !== undefined) return await applyPlanFile(context, options.plan, options);
  if (options.file === undefined) {
    throw new CliError("InvalidArguments", "Say what to apply.", "Name files with -f, or a saved plan with --plan.");
  }
  const specs = await loadSpecs(context, options.file);
  return await withService(context, (connected) => applySpecs(connected, specs, options), { announce: true });
}

/** The review was the answer to "Apply this plan?", but it approves nothing destructive. */
async function applyPlanFile(context: Context, path: string, options: CommandOptions): Promise<ExitCode> {
  const saved = await readPlanFile(path);
  const { files, claim, ...inputs } = saved.inputs;
  if (options.file === undefined && files.includes("-")) {
    throw new CliError("InvalidArguments", "The plan was made from standard input.", "Give the same again, with -f -.");
  }
  const specs = await loadSpecs(context, options.file ?? files);
  const asPlanned: ApplyOptions = {
    ...options,
    ...inputs,
    adopt: claim === "adopt",
    takeOver: claim === "take-over",
    yes: true,
    review: (previews) => requireAsReviewed(saved, previews),
  };
  const applyAsPlanned = (connected: Connected): Promise<ExitCode> => {
    requireSameService(connected, saved);
    return applySpecs(connected, specs, asPlanned);
  };
  return await withService(context, applyAsPlanned, { announce: true });
}

export async function applySpecs(
  connected: Connected,
  specs: SourcedResource[],
  options: ApplyOptions,
): Promise<ExitCode> {
  const { api, terminal } = connected;
  const uploader = new Uploader(api);
  const { pruned } = await findLeftovers(connected, specs, options);
  const submissions = await resolveLocalFiles(connected, specs, options);
  const termsOf = termsAmong(specs, options);
  const changes = submissions.map((submission) => toChange(submission, api, uploader, termsOf(submission.resource)));
  const deletions = pruned.map((pruning) => toDeletion(pruning, api, options));
  const outcomes = await makeChanges(connected, [...changes, ...deletions], consentToApply(terminal, options), options);
  const exitCode = report(terminal, outcomes);
  if (outcomes.every(didNothing)) terminal.say("Nothing changed: every resource already matched its spec.");
  return exitCode;
}

function toChange({ resource, locate, uploads }: Submission, api: Api, uploader: Uploader, terms: ApplyTerms): Change {
  return {
    ref: refOf(resource),
    // The service keeps the order, but it cannot wait for a change that it has yet to hear of.
    after: terms.alongWith,
    locate,
    async send(intent, reporter) {
      if (intent !== "preview") await uploader.ensure(uploads, (upload) => announceUpload(reporter, upload));
      return await api.changes.apply(resource, intent, terms);
    },
  };
}

/** Last, so that a cluster is not pruned when the one that was to take its place could not be made. */
function toDeletion({ ref, alongWith }: Pruning, api: Api, { set, overrideRollout }: TermOptions): Change {
  return {
    ref,
    comesLast: true,
    send: (intent) => api.changes.delete(ref, intent, { alongWith, set, overrideRollout }),
  };
}

export function announceUpload(reporter: Pick<Reporter, "say">, { path, size }: Upload): void {
  reporter.say(`Uploading ${printable(path)} (${mebibytes(size)})`);
}

export function consentToApply(terminal: Terminal, { yes, allowDestructive = false }: ApplyOptions): Consent {
  return async (previews: Operation[]) => {
    const actions = actionsIn(previews);
    if (yes || actions.length === 0) return { destructive: allowDestructive };
    await requireYes(terminal, "Apply this plan?");
    const { length } = actions.filter(({ risk }) => risk === "destructive");
    if (allowDestructive || length === 0) return { destructive: allowDestructive };
    return { destructive: await ask(terminal, `Approve its ${count(length, "destructive action")} too?`) };
  };
}

function didNothing(outcome: Outcome): boolean {
  if (!hasSucceeded(outcome) || outcome.type !== "apply") return false;
  return outcome.steps.length + actionsIn([outcome]).length === 0 && !outcome.plan?.warnings.length;
}
