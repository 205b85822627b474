import { claimOf, type TermOptions, termsAmong } from "../../client/apply.ts";
import { actionsIn, showPreviews } from "../../client/previews.ts";
import { findLeftovers } from "../../client/prune.ts";
import { entryOf } from "../../client/saved-plan.ts";
import type { Job } from "../../client/track.ts";
import type { Operation } from "../../schemas/api/bodies.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode, isInterruption, toFailure } from "../errors.ts";
import type { KeyOptions } from "../files/logins.ts";
import { writePlanFile } from "../files/plan-file.ts";
import { resolveLocalFiles } from "../files/prepare.ts";
import { loadSpecs } from "../files/specs.ts";
import { hint } from "../render/hints.ts";
import { type PlanComment, renderFailureComment, renderPlanComment } from "../render/markdown.ts";
import { shellWord } from "../render/text.ts";
import { report } from "../report.ts";
import { type Connected, withService } from "../service/connect.ts";
import { hasSucceeded } from "../work/outcome.ts";

interface PlanOptions extends KeyOptions, TermOptions {
  file: string[];
  out?: string;
  detailedExitcode?: boolean;
}

export async function plan(context: Context, options: PlanOptions): Promise<ExitCode> {
  const { terminal } = context;
  const planned = await previewFiles(context, options).catch((error: unknown) => {
    // Otherwise the comment on an earlier push would stay, and pass for this one's.
    if (!isInterruption(error)) terminal.markdown(() => renderFailureComment(toFailure(error), options.set));
    throw error;
  });
  terminal.markdown(() => renderPlanComment(planned));

  const { outcomes } = planned;
  if (!outcomes.every(hasSucceeded)) {
    const failed = outcomes.filter((outcome) => !hasSucceeded(outcome));
    return report(terminal, failed);
  }
  terminal.data(outcomes);
  return options.detailedExitcode && actionsIn(outcomes).length > 0 ? EXIT.changes : EXIT.ok;
}

/** Uses only what the planner may. */
async function previewFiles(context: Context, options: PlanOptions): Promise<PlanComment> {
  const specs = await loadSpecs(context, options.file);
  const { set, out, overrideRollout } = options;
  const termsOf = termsAmong(specs, options);
  const preview = async (connected: Connected): Promise<PlanComment> => {
    const { api, service } = connected;
    const { pruned, kept } = await findLeftovers(connected, specs, options);
    const applies = (await resolveLocalFiles(connected, specs, options)).map(
      ({ resource, locate }): Job => ({
        ref: refOf(resource),
        locate,
        start: () => api.changes.preview(resource, termsOf(resource)),
      }),
    );
    const deletions = pruned.map(
      ({ ref, alongWith }): Job => ({
        ref,
        start: () => api.changes.previewDeletion(ref, { alongWith, set, overrideRollout }),
      }),
    );
    const outcomes = await showPreviews(connected, [...applies, ...deletions]);
    if (out !== undefined && outcomes.every(hasSucceeded)) await save(connected, out, outcomes, options);
    return { service, set, outcomes, kept };
  };
  return await withService(context, preview, { announce: true });
}

async function save(connected: Connected, path: string, previews: Operation[], options: PlanOptions): Promise<void> {
  const { file: files, set, prune = false, serviceKey = false } = options;
  const inputs = { files, set, prune, claim: claimOf(options), serviceKey };
  await writePlanFile(path, { service: connected.service.id, inputs, resources: previews.map(entryOf) });
  connected.terminal.say(`To apply exactly this: ${hint(`apply --plan ${shellWord(path)}`)}`);
}
