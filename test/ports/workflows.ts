import { expect, it } from "vitest";
import { randomId } from "../../lambdas/engine/ids.ts";
import type { Suite } from "./adapters.ts";

export const aRun = () => ({ operationId: randomId(), runId: randomId() });

export const workflowsSuite: Suite = (adapters) => {
  it("starts a reconcile with its input, and accepts the same start again", async () => {
    const { workflows, inputsOf } = adapters();
    const run = aRun();
    await workflows.startReconcile(run);
    await workflows.startReconcile(run);
    expect(await inputsOf("reconcile")).toContainEqual(run);
  });

  it("starts another run of the same operation", async () => {
    const { workflows, inputsOf } = adapters();
    const first = aRun();
    const runs = [first, { ...first, runId: randomId() }];
    for (const run of runs) await workflows.startReconcile(run);
    expect(await inputsOf("reconcile")).toEqual(expect.arrayContaining(runs));
  });

  it("carries on every sweep, even two from the same cursor", async () => {
    const { workflows, inputsOf } = adapters();
    const input = { cursor: randomId() };
    await workflows.startSweep(input);
    await workflows.startSweep(input);
    expect(await inputsOf("sweep")).toEqual([input, input]);
  });
};
