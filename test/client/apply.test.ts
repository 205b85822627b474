import { describe, expect, it, type TestContext } from "vitest";
import { ApiClient } from "../../client/api.ts";
import { applyRequests } from "../../client/apply.ts";
import { makeChanges } from "../../client/changes.ts";
import type { ClientContext, IoMessage } from "../../client/io.ts";
import { bearer, Transport } from "../../client/transport.ts";
import type { Action } from "../../schemas/api/plan.ts";
import { anOperation, scriptedService } from "../cli/scripted-service.ts";
import { aDoksCluster } from "../support/specs.ts";

const RESOURCES = [{ resource: aDoksCluster({}, { name: "a" }) }];
const apply = (client: ClientContext, resources, options = {}) =>
  makeChanges(client, applyRequests(resources, {}), options);
const [PREVIEW, SUBMIT] = [/^PUT .*dryRun=true$/, /^PUT [^?]*$/];
const actions: Action[] = [{ key: "pool", summary: "Delete a pool", risk: "destructive", changes: [] }];

/** A client whose host gives `answers` in turn, for a plan with a destructive action. */
async function aClient(test: TestContext, answers: boolean[], onMessage?: (message: IoMessage) => void) {
  const { on, url, received } = await scriptedService(test);
  on(PREVIEW, anOperation({ preview: true, actions }));
  on(SUBMIT, anOperation({ actions, state: "AwaitingApproval" }));
  on(/approvals/, anOperation());
  const asked: string[] = [];
  const client: ClientContext = {
    api: new ApiClient(new Transport(new URL(url), bearer("token"))),
    io: {
      notify: (message) => onMessage?.(message),
      requestResponse: async ({ type }) => answers[asked.push(type) - 1]!,
    },
  };
  const writes = () =>
    received.map(({ line }) => line).filter((line) => !PREVIEW.test(line) && !line.startsWith("GET"));
  return { client, on, asked, writes };
}

describe("apply, without a terminal", () => {
  it("submits nothing when the plan is declined", async (test) => {
    const { client, writes } = await aClient(test, [false]);
    await expect(apply(client, RESOURCES)).rejects.toMatchObject({ code: "Declined" });
    expect(writes()).toEqual([]);
  });

  it.for([
    [false, "AwaitingApproval", 1],
    [true, "Succeeded", 2],
  ] as const)("asks again about what is destructive, and on %s ends as %s", async ([answer, state, sent], test) => {
    const { client, asked, writes } = await aClient(test, [true, answer]);
    expect(await apply(client, RESOURCES)).toMatchObject([{ state }]);
    expect(asked).toEqual(["apply", "approveDestructive"]);
    expect(writes()).toHaveLength(sent);
  });

  it("does not plan again for a person who agreed to one plan", async (test) => {
    const { client, on, writes } = await aClient(test, [true, true]);
    on(SUBMIT, 412);
    expect(await apply(client, RESOURCES)).toMatchObject([{ state: "Failed" }]);
    expect(writes()).toHaveLength(1);
  });

  it("gives up after five plans when other changes keep coming first", async (test) => {
    const { client, on, writes } = await aClient(test, []);
    on(SUBMIT, 412);
    expect(await apply(client, RESOURCES, { yes: true })).toMatchObject([{ state: "Failed" }]);
    expect(writes()).toHaveLength(5);
  });

  it("stops following on its signal, and says what still runs", async (test) => {
    const stop = new AbortController();
    const { client, on } = await aClient(test, [], (message) => {
      if (message.type === "progress" && message.operation?.state === "Running") stop.abort();
    });
    on(SUBMIT, anOperation({ state: "Running" }));
    await expect(apply({ ...client, signal: stop.signal }, RESOURCES, { yes: true })).rejects.toMatchObject({
      code: "Interrupted",
      message: expect.stringContaining("still working on doks/a"),
    });
  });
});

it("refuses a reply that does not fit its route's schema", async (test) => {
  const { client, on } = await aClient(test, []);
  on(/health/, { lastSweepAt: 1 });
  await expect(client.api.call("getHealth")).rejects.toMatchObject({ code: "UnexpectedReply" });
});
