import { formatRef } from "../../schemas/kinds/registry.ts";
import { type Answer, answer, type Question } from "./access/questions.ts";
import { removeIdentities } from "./access/remove.ts";
import { messageOf } from "./errors.ts";
import { collectGarbage, reportFailedGc } from "./gc/gc.ts";
import { type ReconcileSteps, reconcileSteps } from "./loop/steps.ts";
import { type NotifierRun, runNotifier } from "./notifications/notifier.ts";
import { type TestQuestion, testReceivers } from "./notifications/requests.ts";
import type { Batch, LogFields, Ports } from "./ports.ts";
import type { Providers } from "./provider.ts";
import { advanceRollout } from "./rollouts/advance.ts";
import { checkBatch } from "./sweep/check.ts";
import { degradeUnchecked, type FailedBatch, logFieldsOf, reportFailedCheck } from "./sweep/failed-check.ts";
import { type Chore, scan } from "./sweep/scan.ts";

interface Steps extends ReconcileSteps {
  scan(input: Parameters<typeof scan>[1]): ReturnType<typeof scan>;
  advanceRollout(input: Parameters<typeof advanceRollout>[1]): ReturnType<typeof advanceRollout>;
  check(entry: Batch | Chore): Promise<null>;
  checkFailed(entry: FailedBatch | (Chore & Pick<FailedBatch, "error">)): Promise<null>;
  notify(input: NotifierRun): Promise<NotifierRun>;
  /** From the API, and not a state machine. */
  answer(question: Question | TestQuestion): Promise<Answer>;
}

/** What a Task state sends: the step's name and the state's input. */
export type StepEvent = { [Name in keyof Steps]: { step: Name; input: Parameters<Steps[Name]>[0] } }[keyof Steps];

export type StepHandler = (event: StepEvent) => Promise<unknown>;

/** The handler of a worker. Workers differ only in their providers. */
export function workerHandler(ports: Ports, providers: Providers): StepHandler {
  const steps: Steps = {
    ...reconcileSteps(ports, providers),
    notify: (input) => runNotifier(ports, input),
    scan: (input) => scan(ports, input),
    advanceRollout: (input) => advanceRollout(ports, input),
    answer: async (question) =>
      question.topic === "notifyTest"
        ? { output: await testReceivers(ports, question.input) }
        : answer(ports, providers, question),
    async check(entry) {
      if (!("chore" in entry)) await checkBatch(ports, providers, entry);
      else if (entry.chore === "access") await removeIdentities(ports, providers, entry);
      else if (entry.chore === "next") await ports.workflows.startSweep({ cursor: entry.cursor });
      else await collectGarbage(ports);
      return null;
    },
    async checkFailed(entry) {
      if (!("chore" in entry)) {
        reportFailedCheck(ports, entry);
        // The store may be what failed, and a retry would count the failure again.
        await degradeUnchecked(ports, entry).catch(() => undefined);
      } else if (entry.chore === "access") {
        ports.log.error("Identities not removed", { worker: entry.worker, code: entry.error.Error });
        ports.telemetry?.count("ChecksFailed");
      } else if (entry.chore === "next") {
        // This step needs no slot, so a sweep goes on however busy the workers are.
        await ports.workflows.startSweep({ cursor: entry.cursor });
      } else reportFailedGc(ports, entry.error.Error);
      return null;
    },
  };
  return async ({ step, input }) => {
    try {
      return await (steps[step] as (stepInput: typeof input) => Promise<unknown>)(input);
    } catch (error) {
      const stack = error instanceof Error ? error.stack : undefined;
      ports.log.error("Step crashed", { step, ...(await subjectOf(ports, input)), error: messageOf(error), stack });
      throw error;
    }
  };
}

async function subjectOf({ store }: Ports, input: StepEvent["input"]): Promise<LogFields> {
  if ("names" in input) return logFieldsOf(input);
  if ("rolloutId" in input) return { rolloutId: input.rolloutId };
  if (!("operationId" in input)) return {};
  const { operationId } = input;
  // The store may be what failed.
  const operation = await store.operations.get(operationId).catch(() => undefined);
  return { operationId, resource: operation && formatRef(operation.resource) };
}
