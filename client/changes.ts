import type { Operation } from "../schemas/api/bodies.ts";
import { type Action, actionsToApprove, needsSecondPerson, type Plan } from "../schemas/api/plan.ts";
import type { PlanFile } from "../schemas/api/plan-file.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import { declined, hasStatus, unlessForbidden } from "./errors.ts";
import { follow } from "./follow.ts";
import type { ClientContext, IoHost, IoRequest } from "./io.ts";
import { actionsIn, isUnchangedSettings, needsNoChange, planOf, previewAll } from "./previews.ts";
import { type ChangeRequest, sendChange, sendDryRun } from "./requests.ts";
import { failedRequest, hasSucceeded, isUnsuccessful, type OperationResult, track } from "./track.ts";
import { Uploader } from "./upload.ts";

export interface ChangeOptions {
  /** Asks nothing. The answer was given before any plan, so it also covers one that has to be made again. */
  yes?: boolean | undefined;
  allowDestructive?: boolean | undefined;
  /** Waits for no window. The client has to have a reason. */
  now?: boolean | undefined;
  /** `false` returns once the service has accepted the changes. */
  wait?: boolean | undefined;
}

interface WorkflowOptions extends ChangeOptions {
  /** Holds each change to the actions of its preview. */
  savedPlan?: PlanFile | undefined;
  /** Asked in place of the question about the plan. */
  question?: IoRequest;
  /** `false` fails when another change comes first, even with `yes`. */
  replan?: boolean;
}

interface SubmitOptions extends WorkflowOptions {
  uploader: Uploader;
}

type PreviewedRequest = ChangeRequest & { preview: Operation };

const MOST_PLANS = 5;

/** The workflow of every change: preview, consent, submit, approve, follow, and then prune. */
export async function makeChanges(
  client: ClientContext,
  changes: ChangeRequest[],
  options: WorkflowOptions,
): Promise<OperationResult[]> {
  const requests = changes.map((request) => ({ ...request, now: options.now }));
  const previews = await previewAll(client, requests);
  if (!previews.every(hasSucceeded)) return previews.filter((result) => !hasSucceeded(result));
  return await submitPreviewed(client, requests, previews, options);
}

/** The workflow from consent on. Each request has its preview at the same index. */
export async function submitPreviewed(
  client: ClientContext,
  requests: ChangeRequest[],
  previews: Operation[],
  options: WorkflowOptions,
): Promise<OperationResult[]> {
  const { savedPlan, wait } = options;
  // If any has to change, all are submitted: a question or that change may outdate the previews of the others.
  if (previews.every(needsNoChange)) return previews;

  const allowDestructive = await askForConsent(client.io, previews, options);

  // Holding an unchanged resource to a saved plan would give it a new generation, and outdate other saved plans.
  // Submitting unchanged settings would need an administrator.
  const skipped: Operation[] = previews.filter(
    (preview) => preview.leftTo || (savedPlan && preview.upToDate) || isUnchangedSettings(preview),
  );
  const pending = requests.flatMap((request, index): PreviewedRequest[] => {
    const preview = previews[index];
    return preview && !skipped.includes(preview) ? [{ ...request, preview }] : [];
  });
  const prunes = pending.filter((request) => request.type === "delete" && request.isPrune);
  const others = pending.filter((request) => !prunes.includes(request));
  const submitOptions = { ...options, allowDestructive, uploader: new Uploader(client) };
  const submitAll = (some: PreviewedRequest[], later: Ref[]): Promise<OperationResult[]> =>
    track(client, some, (request, signal) => submit(client, request, submitOptions, signal), {
      activity: "starting",
      startAll: true,
      wait,
      later,
    });

  const results = await submitAll(others, prunes);
  if (prunes.length === 0) return [...skipped, ...results];
  // A cluster is not pruned when the one that was to take its place could not be made.
  const pruned = results.some(isUnsuccessful) ? prunes.map(heldBack) : await submitAll(prunes, []);
  return [...skipped, ...results, ...pruned];
}

/** Throws if the plan is declined. Otherwise, says whether its destructive actions are approved too. */
export async function askForConsent(
  io: IoHost,
  previews: Operation[],
  { yes, allowDestructive = false, question }: WorkflowOptions,
): Promise<boolean> {
  const actions = actionsIn(previews);
  const destructive = previews.flatMap((preview) => approvableBySubmitter(planOf(preview)));
  let isApproved = allowDestructive;
  if (!yes && (question || actions.length > 0)) {
    if (!(await io.requestResponse(question ?? { type: "apply", previews }))) throw declined();
    isApproved ||=
      destructive.length > 0 && (await io.requestResponse({ type: "approveDestructive", actions: destructive }));
  }
  io.notify({ type: "submitting" });
  return isApproved;
}

/** Submits what the preview showed, and gives the operation to follow. */
async function submit(
  client: ClientContext,
  request: PreviewedRequest,
  options: SubmitOptions,
  signal: AbortSignal,
): Promise<Operation> {
  const { api, io } = client;
  const { yes, savedPlan, replan = true } = options;
  const ref = { kind: request.kind, name: request.name };
  await options.uploader.ensure(request.uploads ?? []);

  let { preview } = request;
  for (let plansLeft = yes && replan && !savedPlan ? MOST_PLANS - 1 : 0; ; plansLeft--) {
    const submitted = await sendChange(api, request, preview, savedPlan !== undefined).catch((error: unknown) => {
      if (!hasStatus(error, 412) || plansLeft === 0) throw error;
    });
    if (submitted)
      return options.allowDestructive ? await approve(client, ref, submitted, planOf(preview), options) : submitted;

    // Another change came first.
    preview = await follow(client, ref, await sendDryRun(api, request), signal);
    if (preview.state !== "Succeeded" || preview.leftTo) return preview;
    io.notify({ type: "replanned", ref, preview });
  }
}

/** Approves only the actions that `plan` showed. */
async function approve(
  { api, io }: ClientContext,
  ref: Ref,
  submitted: Operation,
  plan: Plan,
  { wait = true }: ChangeOptions,
): Promise<Operation> {
  if (actionsToApprove(plan).length === 0) return submitted;
  const actions = approvableBySubmitter(plan).map(({ key }) => key);
  if (actions.length > 0) {
    const { uid, generation } = submitted.resource;
    const approved = await unlessForbidden(api.call("approveChange", { ...ref, body: { uid, generation, actions } }));
    if (approved) return approved;
    io.notify({ type: "approverNeeded", ref });
  }
  // Without waiting, its preview already shows where it will stop.
  return wait ? submitted : { ...submitted, state: "AwaitingApproval", plan };
}

function approvableBySubmitter(plan: Plan): Action[] {
  const actions = actionsToApprove(plan);
  return needsSecondPerson(actions) ? [] : actions;
}

function heldBack(ref: Ref): OperationResult {
  const message = "It was left as it is, because another change did not go through.";
  return failedRequest(ref, { code: "HeldBack", message, remedy: "See to that one, and apply again." });
}
