import type { Intent } from "../cli/client/routes/intent.ts";
import { hasStatus } from "../cli/errors.ts";
import { renderPlan } from "../cli/render/plan.ts";
import { lines } from "../cli/render/text.ts";
import type { Connected } from "../cli/service/connect.ts";
import { hasFallenShort, hasSucceeded, type Outcome } from "../cli/work/outcome.ts";
import type { Operation } from "../schemas/api/bodies.ts";
import { destructiveActionsOf } from "../schemas/api/plan.ts";
import { formatRef } from "../schemas/kinds/registry.ts";
import type { Api } from "./api.ts";
import { follow } from "./follow.ts";
import { isForbidden } from "./http-errors.ts";
import { isLeftAsItIs, planOf, showPreviews } from "./previews.ts";
import { type Job, type Reporter, track } from "./track.ts";

/** An apply or a delete of one resource. */
export interface Change extends Omit<Job, "start"> {
  /** It waits for the other changes, and is dropped if one of them fails. */
  comesLast?: boolean;
  send(intent: Intent, reporter: Reporter): Promise<Operation>;
}

export interface ChangeOptions {
  /** The answer was given beforehand, so it also covers a plan that has to be made again. */
  yes?: boolean;
  wait: boolean;
  /** Throws unless these are the plans that were reviewed. The service then holds each change to its plan. */
  review?(previews: Operation[]): void;
}

/** Throws to change nothing. Otherwise, says whether the destructive actions are approved too. */
export type Consent = (previews: Operation[]) => Promise<{ destructive: boolean }>;

const PLANS_AT_MOST = 5;

/** Previews every change, and makes them only if all can be made and there is consent. */
export async function makeChanges(
  connected: Connected,
  changes: Change[],
  consent: Consent,
  { yes = false, wait, review }: ChangeOptions,
): Promise<Outcome[]> {
  const previewJobs = changes.map((change): Job => ({ ...change, start: (to) => change.send("preview", to) }));
  const outcomes = await showPreviews(connected, previewJobs);
  if (!outcomes.every(hasSucceeded)) return outcomes.filter((outcome) => !hasSucceeded(outcome));
  review?.(outcomes);

  // All or none: otherwise a question, or a change to one of the others, could make this stale.
  if (outcomes.every(isLeftAsItIs)) return outcomes;

  const { destructive } = await consent(outcomes);
  connected.terminal.say();
  const exactly = review !== undefined;
  const terms = { destructive, wait, exactly, replans: yes && !exactly ? PLANS_AT_MOST - 1 : 0 };
  // Holding an unchanged resource to its plan would give it a new generation, and outdate other reviews.
  const isLeftAlone = ({ upToDate, leftTo }: Operation): boolean => Boolean(leftTo || (exactly && upToDate));
  const jobs = outcomes.flatMap((preview, index): (Job & Change)[] => {
    const change = changes[index];
    if (change === undefined || isLeftAlone(preview)) return [];
    return [{ ...change, start: (reporter) => submit(connected.api, change, preview, terms, reporter) }];
  });
  return [...outcomes.filter(isLeftAlone), ...(await trackInTurn(connected, jobs, wait))];
}

async function trackInTurn(connected: Connected, jobs: (Job & Change)[], wait: boolean): Promise<Outcome[]> {
  const run = (some: Job[], later: Job[] = []): Promise<Outcome[]> =>
    track(connected, some, { label: "starting", bound: "start", wait, later });
  const last = jobs.filter(({ comesLast }) => comesLast);
  const outcomes = await run(
    jobs.filter(({ comesLast }) => !comesLast),
    last,
  );
  if (last.length === 0) return outcomes;
  if (!outcomes.some(hasFallenShort)) return [...outcomes, ...(await run(last))];

  const message = "It was left as it is, because another change did not go through.";
  const failure = { code: "HeldBack", message, remedy: "See to that one, and apply again." };
  return [...outcomes, ...last.map(({ ref }): Outcome => ({ resource: ref, state: "Failed", message, failure }))];
}

interface Terms {
  destructive: boolean;
  wait: boolean;
  exactly: boolean;
  replans: number;
}

/** Submits exactly what `preview` showed, and gives the operation to follow. */
async function submit(api: Api, change: Change, preview: Operation, terms: Terms, to: Reporter): Promise<Operation> {
  let submitted: Operation;
  try {
    submitted = await change.send({ after: preview, exactly: terms.exactly }, to);
  } catch (error) {
    if (!hasStatus(error, 412) || terms.replans === 0) throw error;
    const fresh = await follow(api, await change.send("preview", to), to);
    if (!hasSucceeded(fresh) || fresh.leftTo) return fresh;
    to.say(lines("Another change came first, so this is the plan now:", renderPlan(change.ref, planOf(fresh))));
    return await submit(api, change, fresh, { ...terms, replans: terms.replans - 1 }, to);
  }

  const actions = destructiveActionsOf(planOf(preview)).map(({ key }) => key);
  if (!terms.destructive || actions.length === 0) return submitted;
  const { uid, generation } = submitted.resource;
  try {
    return await api.changes.approve(change.ref, { uid, generation, actions });
  } catch (error) {
    if (!isForbidden(error)) throw error;
    to.say(`${formatRef(change.ref)} is submitted, but someone with the approver managed policy has to approve it.`);
    // Without waiting, its preview already shows where it will stop.
    return terms.wait ? submitted : { ...submitted, state: "AwaitingApproval", plan: planOf(preview) };
  }
}
