import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { connect, define, OperationError, type Progress } from "../../client/index.ts";
import { gatewayTo } from "../cli/aws-stand-ins.ts";
import { folderWith } from "../cli/fixtures.ts";
import { anAddOn } from "../kubernetes/addons/support.ts";
import { statusFor } from "../support/access.ts";
import { NOWHERE } from "../support/cli.ts";
import { aConfigMap } from "../support/kubernetes/manifests.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { startWorld } from "../support/world.ts";

const cluster = (name: string, pools = ["web"], labels = {}) =>
  aDoksCluster({ nodePools: pools.map((each) => pool(each, 1)) }, { name, labels });

async function start() {
  const world = await startWorld();
  const events: Progress[] = [];
  const { url: endpoint, token } = world.runtime;
  return { world, events, slipway: await connect({ endpoint, token, onProgress: (event) => events.push(event) }) };
}

describe("slipway/client", () => {
  it("plans, applies, stops for approval, approves only what was shown, and deletes", async (test) => {
    const { world, slipway, events } = await start();
    const folder = folderWith(test, { "site.json": JSON.stringify(aConfigMap("site")) });
    const resources = define([cluster("staging", ["web", "jobs", "spare"]), [anAddOn([join(folder, "site.json")])]]);
    const plan = await slipway.plan(resources);
    expect([plan.hasChanges, world.digitalOcean.writes()]).toEqual([true, []]);
    expect(await slipway.apply(resources, { savedPlan: plan.saved, message: "Why" })).toMatchObject({
      state: "Succeeded",
    });
    expect((await world.api.history("addon/site")).at(-1)!.reason).toMatchObject({ message: "Why" });
    expect((await slipway.get("addon/site")).status.outputs).toEqual({ cluster: "doks/staging", objects: 1 });
    const seen = events.flatMap((event) => (event.type === "operation" ? JSON.stringify(event.operation) : []));
    expect([new Set(seen).size, seen.join()]).toEqual([seen.length, expect.stringContaining('"state":"done"')]);
    await expect(slipway.apply(cluster("staging"), { savedPlan: plan.saved })).rejects.toMatchObject({
      code: "PlanOutdated",
    });

    const first = await slipway.apply(cluster("staging", ["web", "jobs"]));
    const second = await slipway.apply(cluster("staging"));
    expect([first.state, world.digitalOcean.clusters()[0]!.node_pools.length]).toEqual(["AwaitingApproval", 3]);
    await expect(slipway.approve(first.awaiting[0]!)).rejects.toMatchObject({ code: "ApprovalOutdated" });
    expect(await slipway.approve(second.awaiting[0]!)).toMatchObject({ state: "Succeeded" });
    await expect(slipway.approve("staging")).rejects.toMatchObject({ code: "NothingToApprove" });

    for (const _time of [1, 2])
      expect(await slipway.delete(["doks/staging", anAddOn([])])).toMatchObject({ state: "Succeeded" });
    expect([await slipway.list(), world.digitalOcean.clusters()]).toEqual([[], []]);
  });

  it("throws every problem with its place, and a failure with its code and every result", async () => {
    const { world, slipway } = await start();
    const misspelt = define(aDoksCluster({ regoin: "fra1" }));
    await expect(slipway.apply([cluster("a"), cluster("a"), undefined, misspelt])).rejects.toMatchObject({
      code: "InvalidInput",
      problems: expect.arrayContaining([
        expect.objectContaining({ line: 3, message: "undefined is not a resource" }),
        expect.objectContaining({ line: 2, field: "metadata.name" }),
        expect.objectContaining({ file: expect.stringContaining("library.slow.test.ts"), field: "spec.regoin" }),
      ]),
    });
    await expect(slipway.plan(cluster("a"), { selector: "" })).rejects.toMatchObject({ code: "InvalidArguments" });
    expect(await slipway.list()).toEqual([]);

    world.digitalOcean.failNext({ method: "POST", with: 422 });
    const error = await slipway.apply([cluster("a"), cluster("b")]).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(OperationError);
    expect(error.results.map(({ state }) => state).sort()).toEqual(["Failed", "Succeeded"]);
    expect(error).toMatchObject({
      code: error.results.find(({ failure }) => failure).failure.code,
      remedy: expect.any(String),
    });
    await expect(connect({ endpoint: NOWHERE, token: "t" })).rejects.toMatchObject({ code: "ServiceUnreachable" });
  });

  it("takes a rollout through its approval, a cancellation and its gate", async () => {
    const { slipway } = await start();
    const fleet = (...pools: string[]) => ["dev", "prod"].map((env) => cluster(env, pools, { env }));
    const waves = [{ where: "env=dev" }, { where: "env=prod", gate: "manual" }];
    const policy = { apiVersion: "slipway/v1", kind: "RolloutPolicy", metadata: { name: "usual" }, spec: { waves } };
    await slipway.apply([fleet("web", "jobs"), policy], { waves: false });
    expect((await slipway.plan([fleet("web"), policy])).waves).toMatchObject([
      { resources: ["doks/dev"] },
      { resources: ["doks/prod"], gate: "manual" },
    ]);

    const { state, rollout } = await slipway.apply([fleet("web"), policy]);
    const { id } = rollout!;
    expect(await slipway.apply([fleet("web"), policy])).toMatchObject({ state, rollout: { id } });
    const { rollouts } = slipway;
    const states = [state, await rollouts.approve(id), await rollouts.cancel(id), await rollouts.watch(id)];
    expect(states).toMatchObject([
      "AwaitingApproval",
      { state: "AwaitingPromotion" },
      { state: "Cancelled" },
      { state: "Cancelled" },
    ]);
    expect(await rollouts.resume(id)).toMatchObject({ state: "AwaitingApproval" });
    await rollouts.approve(id);
    expect((await slipway.get("doks/prod")).spec.nodePools).toHaveLength(2);
    expect(await rollouts.promote(id)).toMatchObject({ state: "Succeeded" });
    expect(await rollouts.list()).toEqual([await rollouts.get(id)]);
    expect(await slipway.list({ kind: "DigitalOceanCluster", selector: "env=prod" })).toMatchObject([
      { status: { outputs: { nodePools: [{ name: "web" }] } } },
    ]);
  });

  it("watches, gives and revokes access, and sends nothing once its signal has fired", async () => {
    const { world, slipway } = await start();
    await slipway.apply(cluster("staging"), { wait: false });
    for await (const { resource } of slipway.watch({ name: "staging" })) if (resource.status.phase === "Ready") break;

    const kubeconfig = await slipway.access.kubeconfig("staging", { role: "view" });
    expect(await slipway.access.list({ cluster: "doks/staging" })).toMatchObject([{ role: "view", state: "Active" }]);
    await slipway.access.revoke({ all: true });
    expect(await statusFor(kubeconfig, "/api/v1/pods")).toBe(401);

    const stop = new AbortController();
    const onProgress = ({ type }: Progress) => type === "planned" && stop.abort();
    const options = { signal: stop.signal, onProgress, waves: ["100%"] };
    await expect(slipway.apply(cluster("other"), options)).rejects.toMatchObject({ code: "Interrupted" });
    await expect(slipway.watch(options)[Symbol.asyncIterator]().next()).rejects.toMatchObject({ code: "Interrupted" });
    expect([await slipway.rollouts.list(), world.digitalOcean.clusters().length]).toEqual([[], 1]);
  });

  it("signs for AWS, leaves to an approver what it may not approve, prints nothing, and exits", async (test) => {
    const { world, slipway } = await start();
    await slipway.apply(cluster("staging", ["web", "jobs"]));
    const gateway = await gatewayTo(test, world.runtime, { deny: /approvals/ });
    const many = [cluster("staging"), ...Array.from({ length: 11 }, (_each, index) => cluster(`c${index}`))];
    const program = `
      import { connect } from "slipway/client";
      const warnings = [];
      const slipway = await connect({ onProgress: ({ message }) => message && warnings.push(message) });
      const { state } = await slipway.apply(${JSON.stringify(many)}, { allowDestructive: true, wait: false });
      console.log(JSON.stringify([slipway.service.mode, state, warnings]));`;
    // Keys beside a profile make the AWS SDK warn.
    const home = folderWith(test, {
      ".aws/credentials": [
        "[team]",
        ...Object.entries(gateway.env)
          .slice(0, 3)
          .map(([name, value]) => `${name.toLowerCase()}=${value}`),
      ].join("\n"),
    });
    const env = { ...gateway.env, HOME: home, AWS_PROFILE: "team", AWS_EC2_METADATA_DISABLED: "true" };
    const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], {
      env,
    });
    expect([stderr, ...JSON.parse(stdout)]).toEqual([
      "",
      "aws",
      "AwaitingApproval",
      [expect.stringContaining("AWS_PROFILE"), "You may not approve doks/staging, so it waits."],
    ]);
  });
});
