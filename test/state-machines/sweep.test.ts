import { expect, it } from "vitest";
import { systemClock } from "../../lambdas/engine/clock.ts";
import type { Batch, LogFields, Metric, Ports } from "../../lambdas/engine/ports.ts";
import { type StepHandler, workerHandler } from "../../lambdas/engine/worker.ts";
import { execute } from "../../local/embedded/adapters/interpreter.ts";
import { sweepDefinition } from "../../state-machines/sweep.ts";

const DOKS: Batch = { worker: "cloud", kind: "DigitalOceanCluster", names: ["a", "b"] };
const K0S: Batch = { worker: "ssh", kind: "K0sCluster", names: ["edge"] };

const broken = () => Promise.reject(new Error("No way to AWS."));

/** A worker whose store finds each resource with `get`, and all that it reports. */
function aWorker(get: () => Promise<undefined>) {
  const counted: Metric[] = [];
  const errors: LogFields[] = [];
  const ports = {
    store: {
      resources: { getAll: () => get().then(() => []), update: get },
      operations: { get: async () => ({ resource: { kind: "K0sCluster", name: "edge" }, desired: {} }) },
    },
    clock: systemClock,
    log: { error: (message: string, fields: LogFields) => errors.push({ message, ...fields }) },
    telemetry: { count: (metric: Metric) => counted.push(metric) },
  };
  return { handler: workerHandler(ports as unknown as Ports, {}), counted, errors };
}

/** Runs the sweep over one page, without the retries, which would take real time. */
function sweep(batches: Batch[], cloud: StepHandler, ssh: StepHandler) {
  const text = JSON.stringify(sweepDefinition({ cloud: "cloud", ssh: "ssh" }));
  const definition = JSON.parse(text, (key, value) => (key === "Retry" ? undefined : value));
  const scanning: StepHandler = async (event) => (event.step === "scan" ? { batches } : cloud(event));
  return execute(definition, {}, { functions: { cloud: scanning, ssh } }).result;
}

it("counts no failure when checks work", async () => {
  const { handler, counted } = aWorker(async () => undefined);
  await sweep([DOKS, K0S], handler, handler);
  expect(counted).toEqual([]);
});

it("counts a check that crashes, and logs its resources with the cause", async () => {
  const { handler, counted, errors } = aWorker(broken);
  await sweep([DOKS], handler, handler);
  expect(counted).toEqual(["ChecksFailed"]);
  const subject = { kind: "DigitalOceanCluster", names: "a,b" };
  expect(errors).toMatchObject([
    { message: "Step crashed", step: "check", ...subject, error: "No way to AWS." },
    { message: "Check failed", ...subject },
  ]);
});

it("counts through the cloud worker when the SSH worker can say nothing, and checks the rest", async () => {
  const { handler, counted, errors } = aWorker(async () => undefined);
  await sweep([K0S, DOKS, K0S], handler, broken);
  expect(counted).toEqual(["ChecksFailed", "ChecksFailed"]);
  expect(errors[0]).toMatchObject({ message: "Check failed", kind: "K0sCluster", names: "edge" });
});

it("names the resource when an operation's step crashes", async () => {
  const { handler, errors } = aWorker(broken);
  await expect(handler({ step: "claim", input: { operationId: "op", runId: "run" } })).rejects.toThrow("No way");
  expect(errors).toMatchObject([{ message: "Step crashed", operationId: "op", resource: "k0s/edge" }]);
});
