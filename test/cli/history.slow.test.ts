import { describe, it, type TestContext } from "vitest";
import { runCli } from "../support/cli.ts";
import { aSecret } from "../support/controlplane.ts";
import { holdNext, liveCluster, REF, webCount, withWeb } from "../support/digitalocean.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { createWorld } from "../support/world.ts";

async function start({ onTestFinished }: TestContext) {
  const world = await createWorld();
  onTestFinished(world.stop);
  const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  return { world, api: world.api, slipway: (line: string) => runCli(line.split(" "), { env }) };
}

describe.concurrent("history and rollback", () => {
  it("cover the fleet, compare revisions without their secrets, and show a scaling with its hold", async (context) => {
    const { world, api, slipway } = await start(context);
    const { expect } = context;
    await api.apply(aDoksCluster({}, { labels: { env: "prod" } }));
    for (const payload of ["first-value", "second-value"])
      await api.apply(aSecret({ data: { payload }, description: payload[0] }));
    await api.kubeconfig(REF);
    const scaled = await slipway("scale staging web=4 --hold 12h --reason Launch");
    expect([scaled.code, scaled.stdout, webCount(world)]).toEqual([
      0,
      expect.stringMatching(/held at 4 .* tester: Launch/),
      4,
    ]);

    const lines = [
      "history -l env=prod --since 2020-01-01",
      "history staging -o json",
      "diff token",
      "get",
      "scale staging web=1 --hold 1h",
    ];
    const [fleet, json, diff, get, shrunk] = await Promise.all(lines.map(slipway));
    expect(fleet!.stdout).toMatch(
      /^doks.* scale .*Scaled web to 4 +Launch\ndoks.* break-glass +tester.*\ndoks.* apply .*\n\n/m,
    );
    expect(JSON.parse(json!.stdout)).toMatchObject([{ type: "scale" }, { type: "apply" }]);
    expect(diff!.stdout).toMatch(/From +revision 1.*To +revision 2.*~ spec.data.payload.*~ spec.description: f → s/s);
    expect(diff!.stdout).not.toContain("-value");
    expect([get!.stdout, shrunk!.code, webCount(world)]).toEqual([expect.stringContaining("web held at 4"), 3, 4]);
  });

  it("keep the reason of a change through its approval, and give it to no other", async (context) => {
    const { api, slipway } = await start(context);
    const { expect } = context;
    const headers = { "Slipway-Message": "100% caf%C3%A9%1B[2J", "Slipway-Commit": "0123456789abcdef-dirty" };
    const put = (body: object, sent: object) => api.request("PUT", `/v1/resources/${REF}`, body, sent);
    await api.apply(aDoksCluster({ nodePools: [pool("web", 1), pool("jobs", 1)] }));
    const approved = await api.approve(await api.follow((await put(withWeb(1), headers)).body));
    expect(approved.reason).toEqual({ message: "100% café\u001b[2J", commit: "0123456789abcdef", isDirty: true });

    const again = await api.follow((await put(withWeb(1), { "Slipway-Message": "Another" })).body);
    expect([again.resource.generation, again.plan?.stages]).toEqual([2, []]);
    expect((await api.apply(withWeb(2))).reason).toBeUndefined();
    expect(await slipway("rollback staging --yes -m Zurück")).toMatchObject({ code: 0 });
    for (const line of ["history staging", "history staging --revisions", "describe staging"]) {
      expect((await slipway(line)).stdout).toMatch(/Zurück\n.*100% café \(0123456, dirty\)/s);
    }
    for (const bad of [
      { "Slipway-Commit": "main" },
      { "Slipway-Message": "x".repeat(301) },
      { "Slipway-Message": "é" },
    ]) {
      expect((await put(withWeb(3), bad)).status).toBe(422);
    }
  });

  it("show who did what, and go back past a change that never worked, with approval", async (context) => {
    const { world, api, slipway } = await start(context);
    const { expect } = context;
    await api.apply(withWeb(1));
    await api.apply(aDoksCluster({ nodePools: [pool("web", 1, { size: "none" })] }));
    await api.apply(aDoksCluster({ nodePools: [pool("web", 1), pool("jobs", 1)] }, { policy: { protect: true } }));

    const { code, stdout } = await slipway("rollback staging --yes");
    expect([code, stdout]).toEqual([3, expect.stringMatching(/back to revision 1.*protect stays on/s)]);
    const { id } = await api.approve(await api.follow((await api.history(REF))[0]!));
    expect([liveCluster(world).node_pools.length, (await api.get(REF)).policy.protect]).toEqual([1, true]);

    const [list, one, revisions] = await Promise.all(
      ["", ` ${id}`, " --revisions"].map((rest) => slipway(`history staging${rest}`)),
    );
    expect(list!.stdout).toMatch(/4 +apply +tester +tester +Succeeded.*2 +apply +tester +- +Failed/s);
    expect(one!.stdout).toMatch(/Approved by +tester.*Plan\s+destructive.*jobs.*Steps\s+done +\d{4}-.*jobs/s);
    expect(revisions!.stdout).toMatch(/^4 .* tester +tester +Succeeded .* applied$/m);
  });

  it("go back to the applied revision after a cancellation, and no further", async (context) => {
    const { world, api, slipway } = await start(context);
    await api.apply(withWeb(3));
    await api.apply(withWeb(2));
    await api.pause(REF);
    await api.submit(withWeb(4));
    await api.follow(await api.cancel(REF));
    await api.resume(REF);
    context.expect((await slipway("rollback staging --yes")).stdout).toMatch(/revision 2.*no changes/s);

    const addition = holdNext(world, "POST");
    await api.submit(aDoksCluster({ nodePools: [pool("web", 1), pool("jobs", 1)] }));
    await addition.reached;
    const cancelled = await api.cancel(REF);
    addition.release();
    await api.follow(cancelled);
    context.expect(await slipway("rollback staging --yes --allow-destructive")).toMatchObject({ code: 0 });
    context.expect([webCount(world), liveCluster(world).node_pools.length]).toEqual([2, 1]);
  });

  it("say that a version cannot go back, and roll back the rest", async (context) => {
    const { world, api, slipway } = await start(context);
    await api.apply(withWeb(1));
    await api.apply(aDoksCluster({ version: "1.34", nodePools: [pool("web", 2)] }));
    const { code, stderr } = await slipway("rollback staging --yes");
    context.expect([code, webCount(world)]).toEqual([1, 2]);
    context.expect(stderr).toMatch(/cannot go back to the 1\.33.*--to 1 --keep-version/s);
    context.expect(await slipway("rollback staging --to 1 --keep-version --yes")).toMatchObject({ code: 0 });
    context.expect([webCount(world), (await api.get(REF)).spec]).toMatchObject([1, { version: "1.34" }]);
  });

  it("never upgrade in order to keep the version", async (context) => {
    const { world, api, slipway } = await start(context);
    await api.apply(aDoksCluster());
    const { version } = liveCluster(world);
    await api.apply(aDoksCluster({ version: "1.34", nodePools: [pool("web", 1)] }));
    context.expect(await slipway("rollback staging --keep-version --yes")).toMatchObject({ code: 0 });
    context.expect(liveCluster(world).version).toBe(version);
  });

  it("leave out a ttl that protect, which stays on, rules out", async (context) => {
    const { api, slipway } = await start(context);
    await api.approve(await api.apply(withWeb(1, { ttl: "8h" })));
    await api.apply(withWeb(2, { protect: true }));
    const { code, stdout } = await slipway("rollback staging --yes");
    context.expect([code, stdout]).toEqual([0, context.expect.stringContaining("policy.ttl")]);
    context.expect((await api.get(REF)).policy).toEqual({ drift: "repair", protect: true });
  });

  it("bring an inline secret back without showing it, and never a deleted namesake's", async (context) => {
    const { world, api, slipway } = await start(context);
    const path = "/v1/resources/cpln-secret/token/revisions";
    for (const payload of ["first-value", "second-value"]) await api.apply(aSecret({ data: { payload } }));
    context.expect(await slipway("rollback token --yes")).toMatchObject({ code: 0 });
    context.expect(world.controlPlane.get("secret", "token")!.data.payload).toBe("first-value");
    context.expect(JSON.stringify(await api.ok("GET", `${path}/1`))).not.toContain("first-value");
    const [again, , original] = (await api.ok("GET", path)).items;
    context.expect(again.digest).toBe(original.digest);

    await api.delete("cpln-secret/token");
    await api.apply(aSecret());
    context.expect((await api.ok("GET", path)).items).toMatchObject([{ number: 1, isApplied: true }]);
    context.expect((await api.request("GET", `${path}/2`)).status).toBe(404);
  });
});
