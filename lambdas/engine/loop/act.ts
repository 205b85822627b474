import pLimit from "p-limit";
import type { Failure } from "../../../schemas/api/problem.ts";
import { MINUTE, SECOND } from "../clock.ts";
import type { ActContext, Stage } from "../provider.ts";
import type { ResourceRecord, StepRecord } from "../records.ts";
import { failed } from "../rules/decisions.ts";
import { vaultName } from "../secrets.ts";
import { type ActionRunner, attempt } from "./attempt.ts";
import { advance, type ExecutionState } from "./execution.ts";
import { type StepScope, targetOf } from "./observe.ts";
import { conclude } from "./proceed.ts";
import { StepLog } from "./step-log.ts";

/** No call starts after this. One may then take 10 minutes, which keeps the step inside Lambda's 15. */
const STEP_BUDGET = 4 * MINUTE;
/** Shorter waits keep the connections open. Longer ones belong to the state machine. */
const LONGEST_SLEEP = 2 * SECOND;
const DEFAULT_CONCURRENCY = 10;

const isOpen = ({ state }: StepRecord): boolean => state === "pending" || state === "running";

/** Carries out stages in order, until they are done, one fails, all that is left must wait, or the time is up. */
export async function actStep(scope: StepScope): Promise<ExecutionState> {
  const { ports, lease, session, execution } = scope;
  const resource = await lease.renew();
  const digest = lease.operation.run?.stages;
  if (digest === undefined) return advance(execution, "plan");

  const stages = await ports.store.documents.get<Stage[]>(digest);
  const actor = session.provider.actor(await targetOf(session, lease.operation, resource), actContext(scope, resource));
  const stepLog = new StepLog(lease);
  const deadline = ports.clock.now() + STEP_BUDGET;
  const cancelled = new Set<string>();
  let unfinished: StepRecord[] = [];
  try {
    for (const stage of stages) {
      await runStage({ ...scope, actor, stepLog, cancelled }, stage, deadline);
      unfinished = stage.actions.map(({ key }) => stepLog.get(key)).filter(({ state }) => state !== "done");
      if (unfinished.length > 0) break;
    }
  } finally {
    actor.close?.();
    await stepLog.close();
  }

  if (unfinished.length === 0) return advance(execution, "plan");
  const open = unfinished.filter((step) => isOpen(step) && !cancelled.has(step.key));
  if (open.length > 0) {
    const soonest = Math.min(...open.map(({ notBefore = 0 }) => notBefore));
    return advance(execution, "act", Math.max(0, soonest - ports.clock.now()) / SECOND);
  }
  // The plan step ends a cancelled operation.
  if (cancelled.size > 0) return advance(execution, "plan");
  const failure = combine(unfinished.flatMap((step) => step.failure ?? []));
  const isTransient = unfinished.every((step) => step.isTransient);
  return conclude(scope, failed(failure, isTransient));
}

/** One action's failure does not stop the others of its stage: they do not depend on it. */
async function runStage(runner: ActionRunner, stage: Stage, deadline: number): Promise<void> {
  const { stepLog, ports, cancelled } = runner;
  const { clock } = ports;
  const limit = pLimit(stage.concurrency ?? DEFAULT_CONCURRENCY);
  const unforeseen: unknown[] = [];
  const mayStart = (): boolean => unforeseen.length === 0 && clock.now() < deadline;

  await Promise.all(
    stage.actions.map(async (action) => {
      while (isOpen(stepLog.get(action.key)) && !cancelled.has(action.key) && mayStart()) {
        const wait = (stepLog.get(action.key).notBefore ?? 0) - clock.now();
        if (wait > LONGEST_SLEEP) return;
        if (wait > 0) await clock.sleep(wait);
        // Caught, not thrown, so that no call is still running when the step ends.
        await limit(() => (mayStart() ? attempt(runner, action) : undefined)).catch((error) => unforeseen.push(error));
      }
    }),
  );
  if (unforeseen.length > 0) throw unforeseen[0];
}

function actContext({ ports, lease, session }: StepScope, { uid }: ResourceRecord): ActContext {
  return {
    ...session.context,
    openUpload: (digest) => ports.uploads.open(digest),
    async remember(change) {
      await lease.updateResource((stored) => ({
        ...stored,
        memo: change(session.provider.memoSchema.parse(stored.memo)),
      }));
    },
    async dropKubeconfig() {
      await lease.confirm();
      await ports.vault.delete(vaultName.kubeconfig(uid));
      await lease.updateResource((stored) => ({ ...stored, kubeconfig: undefined }));
    },
    async storeKubeconfig(kubeconfig, info) {
      session.redactor.conceal(kubeconfig);
      await lease.confirm();
      await ports.vault.put(vaultName.kubeconfig(uid), kubeconfig);
      await lease.updateResource((stored) => ({ ...stored, kubeconfig: { ...info, issuedAt: ports.clock.now() } }));
    },
  };
}

function combine([first, ...others]: Failure[]): Failure {
  if (first === undefined) throw new Error("A step failed without a failure.");
  if (others.length === 0) return first;
  const problems = [first, ...others].map(({ message, remedy, host }) => ({ message, remedy, host }));
  return { ...first, message: `${first.message} (and ${others.length} more)`, problems };
}
