import { describe, it, type TestContext } from "vitest";
import { gatewayTo } from "../cli/aws-stand-ins.ts";
import { editPool } from "../support/by-hand.ts";
import { HOUR } from "../support/clock.ts";
import { runConsole } from "../support/console.ts";
import { holdNext, REF, withWeb } from "../support/digitalocean.ts";
import { aMember, planRollout, rollOut } from "../support/rollouts.ts";
import { aDoksCluster, aK0sCluster, pool } from "../support/specs.ts";
import { createWorld, type WorldOptions } from "../support/world.ts";
import { button, cellsOf, listedIn, region, sharedBrowser, shows } from "./page.ts";

const open = sharedBrowser();

/** With `deny`, the caller goes through a gateway that refuses those requests. */
async function worldWithConsole(test: TestContext, { deny, ...options }: WorldOptions & { deny?: RegExp } = {}) {
  const world = await createWorld(options);
  const direct = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  const running = await runConsole(deny ? (await gatewayTo(test, world.runtime, { deny })).env : direct);
  test.onTestFinished(async () => void (await Promise.all([running.stop(), world.stop()])));
  const visit = async (ref = "") => {
    const page = await open(test, running.link);
    await page.getByRole("table").waitFor();
    if (ref) await page.getByRole("link", { name: ref }).click();
    return page;
  };
  return { world, api: world.api, visit };
}

const cancelOn = async (page) => {
  await button(page, "Cancel").click();
  await button(page, "Cancel the work").click();
};

describe.concurrent("cancelling", () => {
  it("shows while a running change is being stopped", async (test) => {
    const { world, api, visit } = await worldWithConsole(test);
    const creation = holdNext(world, "POST");
    await api.submit(aDoksCluster());
    await creation.reached;
    const page = await visit(REF);
    await cancelOn(page);
    await shows(page.locator("main"), "It is being cancelled");
    creation.release();
    await shows(region(page, /^Apply/), "Cancelled");
  });

  it("withdraws a paused change, and leaves nothing to press again", async (test) => {
    const { api, visit } = await worldWithConsole(test);
    await api.apply(withWeb(1));
    await api.pause(REF);
    await api.submit(withWeb(2));
    const page = await visit(REF);
    await cancelOn(page);
    await shows(region(page, /^Apply, revision 2/), "Cancelled");
    await shows(page.getByRole("status"), "Ready");
    test.expect(await button(page, "Cancel").count()).toBe(0);
  });
});

describe.concurrent("the page", () => {
  it("keeps the steps that ran before a pause", async (test) => {
    const { world, api, visit } = await worldWithConsole(test);
    const creation = holdNext(world, "POST");
    await api.submit(aDoksCluster());
    await creation.reached;
    await api.pause(REF);
    creation.release();
    await world.runtime.workflows.idle();
    world.clock.advance(HOUR);
    const page = await visit(REF);
    await button(page, "Resume").click();
    await shows(region(page, /^Apply/), "Succeeded", "Create cluster staging", "Store the kubeconfig");
  });

  it("drops a preview and a refusal once their cause has gone", async (test) => {
    const { world, api, visit } = await worldWithConsole(test, { deny: /^POST \/v1\/(team\/)?checks/ });
    await api.apply(withWeb(2, { drift: "report" }));
    await editPool(world, "web", { count: 1 });
    await api.reconcile(REF);
    const page = await visit(REF);
    await button(page, "Show the differences").click();
    await shows(region(page, "Plan"), "1 → 2");
    await button(page, "Reconcile").click();
    await shows(page.getByRole("alert"), "operator managed policy");

    await api.apply(withWeb(2, { drift: "report" }));
    await region(page, /^Preview/).waitFor({ state: "detached" });
    await page.getByRole("alert").waitFor({ state: "detached" });
  });

  it("offers the new plan when an approval comes too late", async (test) => {
    const { api, visit } = await worldWithConsole(test);
    await api.apply(aDoksCluster());
    await api.apply(withWeb(2));
    const page = await visit(REF);
    await button(page, "Review and approve").click();
    await api.apply(withWeb(3));
    await button(page, "Approve 1 action").click();
    await shows(page.getByRole("dialog").getByRole("alert"), "Go back, and review what waits now");
  });

  it("finds what is paused", async (test) => {
    const { api, visit } = await worldWithConsole(test);
    for (const name of ["held", "free"]) await api.apply(aDoksCluster({}, { name }));
    await api.pause("doks/held");
    const page = await visit();
    await page.getByRole("searchbox").fill("paused");
    test.expect(await listedIn(page)).toEqual(["doks/held"]);
  });

  it("shows a k0s cluster's hosts and plan to a viewer, who is told why they cannot approve", async (test) => {
    const { world, api, visit } = await worldWithConsole(test, { hosts: 2, deny: /^(?!GET )/ });
    await api.apply(aK0sCluster(world.fleet, ["controller", "worker"]));
    await api.apply(aK0sCluster(world.fleet, ["controller"]));
    const page = await visit("k0s/edge");
    await shows(region(page, "Plan"), `127.0.0.1:${world.hosts[1]!.port}`, "destructive");
    test.expect((await cellsOf(region(page, "Hosts"))).flat()).toContain("controller");
    test.expect(await page.locator("main").textContent()).not.toContain("PRIVATE KEY");

    await button(page, "Review and approve").click();
    await button(page, "Approve 1 action").click();
    await shows(page.getByRole("dialog").getByRole("alert"), "approver managed policy");
    test.expect((await api.status("k0s/edge")).phase).toBe("AwaitingApproval");
  });
});

it("shows a rollout, approves it, opens one gate, and cancels it at the next", async (test) => {
  const { world, api, visit } = await worldWithConsole(test);
  await api.apply(aMember("staging", [pool("web", 1), pool("jobs", 1)]));
  const waves = [{ where: "env=staging", gate: "manual", soak: "1m" }, { gate: "manual" }];
  const { id } = await rollOut(api, { ...(await planRollout(api, [aMember("staging"), aMember("prod")])), waves });
  const page = await visit();
  await page.getByRole("link", { name: "Rollouts" }).click();
  const [card, dialog] = [region(page, id), page.getByRole("dialog")];
  await shows(card, "Awaiting approval", "manual gate, soak 1m", "doks/prod");
  await button(card, "Review and approve").click();
  await shows(dialog, "doks/staging", "Remove pool jobs");
  await button(page, "Approve 1 action").click();

  await button(card, "Promote").click();
  await shows(dialog, "this changes doks/staging.");
  await button(page, "Open the gate").click();
  await shows(card, "Wave 2 waits at its gate", "promoted by tester");
  await button(card, "Cancel").click();
  await button(page, "Cancel the rollout").click();
  await shows(card, "Cancelled by tester");
  test.expect(world.digitalOcean.clusters()).toMatchObject([{ name: "staging", node_pools: [{ name: "web" }] }]);
});
