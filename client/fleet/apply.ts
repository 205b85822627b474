import { needsSecondPerson } from "../../schemas/api/plan.ts";
import type { Rollout } from "../../schemas/api/rollouts.ts";
import type { Fleet } from "../../schemas/formats/index.ts";
import { askForConsent, type ChangeOptions, submitPreviewed } from "../changes.ts";
import { unlessForbidden } from "../errors.ts";
import type { ClientContext } from "../io.ts";
import { actionsIn } from "../previews.ts";
import { sendDryRun } from "../requests.ts";
import type { Connection } from "../service/connection.ts";
import { hasSucceeded, type OperationResult } from "../track.ts";
import { Uploader } from "../upload.ts";
import { type PlanOptions, planFleet } from "./plan.ts";
import { requireAsReviewed, requireSameService } from "./saved-plan.ts";
import type { Skipped } from "./unreachable.ts";
import type { RolloutPlan } from "./waves.ts";

export interface ApplyOptions extends PlanOptions, ChangeOptions {}

export interface FleetResult {
  /** How the work on each resource ended, or the previews that failed. With a rollout, the previews. */
  results: OperationResult[];
  /** As the service accepted it. `followRollout` follows it. */
  rollout?: Rollout | undefined;
  /** The rollouts whose changes the files have taken back. */
  cancelled?: string[];
  skipped: Skipped[];
}

/** Plans, asks, and then changes everything at once or hands the waves to the service. */
export async function applyFleet(client: Connection, fleet: Fleet, options: ApplyOptions = {}): Promise<FleetResult> {
  const { savedPlan } = options;
  if (savedPlan) requireSameService(client.service, savedPlan);
  const { requests, results, rollout, skipped } = await planFleet(client, fleet, options, sendDryRun);
  if (!results.every(hasSucceeded)) return { results: results.filter((result) => !hasSucceeded(result)), skipped };
  if (savedPlan) requireAsReviewed(savedPlan, results, rollout);
  if (!rollout) return { results: await submitPreviewed(client, requests, results, options), skipped };

  const question = { type: "apply", previews: results } as const;
  const allowDestructive = await askForConsent(client.io, results, { ...options, question });
  if (rollout.waves.length === 0) {
    for (const id of rollout.replaces) await client.api.call("cancelRollout", { id });
    return { results, cancelled: rollout.replaces, skipped };
  }
  await new Uploader(client).ensure(requests.flatMap(({ uploads = [] }) => uploads));
  const approves = allowDestructive && !needsSecondPerson(actionsIn(results));
  return { results, rollout: await startRollout(client, rollout, { ...options, allowDestructive: approves }), skipped };
}

async function startRollout(
  { api, io }: ClientContext,
  { pace, previews, replaces }: RolloutPlan,
  options: ApplyOptions,
): Promise<Rollout> {
  const body = { ...pace, previews, replaces, exactly: options.savedPlan !== undefined };
  const rollout = await api.call("submitRollout", { body });
  if (options.wait !== false) io.notify({ type: "rolloutSubmitted", rollout });
  if (!options.allowDestructive || rollout.state !== "AwaitingApproval") return rollout;
  const approved = await unlessForbidden(api.call("approveRollout", rollout));
  if (!approved) io.notify({ type: "approverNeeded" });
  return approved ?? rollout;
}
