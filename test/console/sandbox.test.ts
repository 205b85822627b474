import type { Page } from "playwright-core";
import { afterAll, beforeAll, describe, it, type TestContext } from "vitest";
import { type RunningConsole, runConsole } from "../support/console.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { button, cellsOf, listedIn, region, sharedBrowser, shows } from "./page.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";

const HTML = `<img src=x onerror="document.title='taken'"><script>document.title='taken'</script> &amp; <b>bold</b>`;

const open = sharedBrowser();
let sandbox: Sandbox;
let running: RunningConsole;

const cluster = (name: string, ...pools: string[]) =>
  aDoksCluster({ nodePools: pools.map((each) => pool(each, 1)) }, { name });
const gvc = (description: string) => ({
  apiVersion: "slipway/v1",
  kind: "Gvc",
  metadata: { name: "shop" },
  spec: { description },
});
const phaseOf = (page: Page) => page.getByRole("status");

beforeAll(async () => {
  sandbox = await createSandbox();
  const resources = [
    cluster("approved", "web", "jobs"),
    cluster("overtaken", "web", "jobs", "cache"),
    cluster("paused", "web"),
    aDoksCluster({}, { name: "drifter", labels: { env: "prod" }, policy: { drift: "report" } }),
    aDoksCluster({ version: "1.34" }, { name: "steady", labels: { env: "production" } }),
    gvc("Plain"),
  ];
  [running] = await Promise.all([runConsole(sandbox.env), ...resources.map((each) => sandbox.api.apply(each))]);
  await sandbox.scaleByHand("drifter", 4);
});
afterAll(() => Promise.all([running.stop(), sandbox.stop()]));

async function openResource(test: TestContext, ref: string) {
  const page = await open(test, running.link);
  await page.getByRole("link", { name: ref }).click();
  await page.getByRole("link", { name: "Fleet" }).waitFor();
  return page;
}

describe.concurrent("the fleet", () => {
  it("shows phase, version, drift, cost and last check, and says that it is simulated", async (test) => {
    const page = await open(test, running.link);
    await page.getByRole("searchbox").fill("env=prod");
    const rows = (await cellsOf(page)).map((cells) => cells.join(" | ").replace(/\s+/g, " "));
    test.expect(rows).toHaveLength(1);
    test
      .expect(rows[0])
      .toMatch(
        /^doks\/drifter env=prod \| Drifted .*Scale pool web to 2 \| 1\.33\.\S+ \| Differs \| \$120 \| .*(ago|now)$/,
      );
    await shows(region(page, "Summary"), "$120 1 cluster");
    await shows(page.getByRole("banner"), "simulated");
    test.expect(page.url()).not.toContain(running.token);
  });

  it("filters and sorts, and keeps both through a reload", async (test) => {
    const { expect } = test;
    const page = await open(test, running.link);
    await page.getByLabel("Kind").selectOption("GVC");
    expect(await listedIn(page)).toEqual(["gvc/shop"]);
    await page.getByRole("button", { name: "Needs attention" }).click();
    await button(page, "Clear the filters").click();

    await page.getByRole("searchbox").fill("FRA1 env");
    await button(page, "Cost a month").click();
    await page.reload();
    await expect.poll(() => listedIn(page)).toEqual(["doks/steady", "doks/drifter"]);
    await button(page, "Cost a month").click();
    expect(await listedIn(page)).toEqual(["doks/drifter", "doks/steady"]);
  });

  it("is searched, entered and left by keyboard", async (test) => {
    const page = await open(test, running.link);
    await page.locator("h1:focus").and(page.locator("main:has(table) h1")).waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("doks/stea");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await shows(page.locator("h1:focus"), "steady");
    await page.keyboard.press("Escape");
    await shows(page.locator("a:focus"), "doks/steady");
    test.expect(await listedIn(page)).toEqual(["doks/steady"]);
  });

  it("follows the system's theme until the other is chosen, and fits a phone", async (test) => {
    const page = await open(test, running.link, { colorScheme: "dark", viewport: { width: 360, height: 640 } });
    const isDark = () =>
      page.evaluate("getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)[0] < 128");
    test.expect(await isDark()).toBe(true);
    await page.getByRole("button", { name: "light and dark" }).click();
    await page.reload();
    for (const link of ["doks/drifter", "Fleet"]) {
      await page.getByRole("table").first().waitFor();
      test.expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(360);
      const isCutOff = (badge) => badge.scrollWidth > badge.clientWidth || badge.getBoundingClientRect().right > 360;
      test.expect(await page.getByRole("banner").getByText("simulated").evaluate(isCutOff)).toBe(false);
      await page.getByRole("link", { name: link }).click();
    }
    test.expect(await isDark()).toBe(false);
  });
});

describe.concurrent("a resource", () => {
  it("has its change approved, and followed to the end", async (test) => {
    const { expect } = test;
    await sandbox.api.apply(cluster("approved", "web"));
    const page = await openResource(test, "doks/approved");
    await shows(region(page, "Plan"), "Remove pool jobs", "destructive", "$48 → $24");
    expect((await cellsOf(region(page, "Conditions"))).map((cells) => cells.slice(0, 2).join(" "))).toEqual([
      "Synced False",
      "ApiReachable True",
      "NodesReady True",
      "SystemPodsReady True",
    ]);
    expect(await cellsOf(region(page, "Node pools"))).toEqual([
      ["web", "s-2vcpu-4gb", "1", "1 of 1 running"],
      ["jobs", "s-2vcpu-4gb", "–", "1 of 1 running"],
    ]);

    await button(page, "Review and approve").click();
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect((await sandbox.api.status("doks/approved")).phase).toBe("AwaitingApproval");

    // The pause holds the operation until the page has certainly seen it.
    await sandbox.api.pause("doks/approved");
    await button(page, "Review and approve").click();
    await shows(page.getByRole("dialog"), "Remove pool jobs", "1 × s-2vcpu-4gb");
    await button(page, "Approve 1 action").click();
    await shows(region(page, /^Apply/), "Paused", "approved by operator");
    await button(page, "Resume").click();

    const steps = page.getByRole("list", { name: "Steps" });
    await steps.getByRole("img", { name: "done" }).waitFor();
    await shows(phaseOf(page), "Ready");
    expect((await sandbox.api.status("doks/approved")).outputs.nodePools).toMatchObject([{ name: "web" }]);

    await region(page, "History").getByRole("link", { name: "revision 1" }).click();
    await shows(region(page, "Plan"), "Create cluster approved");
  });

  it("does not have a change approved that came after the review began, and has it cancelled", async (test) => {
    await sandbox.api.apply(cluster("overtaken", "web", "jobs"));
    const page = await openResource(test, "doks/overtaken");
    await button(page, "Review and approve").click();
    await sandbox.api.apply(cluster("overtaken", "web"));
    await shows(page.locator("main"), "approval of 2 destructive actions");

    await button(page, "Approve 1 action").click();
    await shows(page.getByRole("dialog").getByRole("alert"), "has changed since that plan was made");
    await button(page, "Go back").click();

    await button(page, "Cancel").click();
    await button(page, "Cancel the work").click();
    await shows(phaseOf(page), "Ready");
    await shows(region(page, "History"), "Cancelled");
    test.expect((await sandbox.api.status("doks/overtaken")).outputs.nodePools).toHaveLength(3);
  });

  it("is paused for a time, resumed and reconciled, and is seen to go", async (test) => {
    const page = await openResource(test, "doks/paused");
    await button(page, "Pause").click();
    await page.getByLabel("How long").selectOption("8 hours");
    await button(page.getByRole("dialog"), "Pause").click();
    await shows(page.locator("main"), "Paused by operator", "They resume in 8 h");

    await button(page, "Resume").click();
    await button(page, "Pause").waitFor();
    await button(page, "Reconcile").click();
    await shows(region(page, /^Check/), "Succeeded");

    await sandbox.api.requestDeletion("doks/paused", "?orphan=true");
    await shows(page.locator("main"), "Slipway no longer manages it", "Orphan");
  });

  it("shows each step while it runs", async (test) => {
    const page = await open(test, running.link);
    await page.getByRole("table").waitFor();
    await sandbox.api.submit(aDoksCluster({}, { name: "newcomer" }));
    await page.goto(`${running.url}/#/doks/newcomer`);
    const steps = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
    await shows(steps.filter({ has: page.getByRole("img", { name: "running" }) }), "Create cluster newcomer");
    await shows(steps.filter({ has: page.getByRole("img", { name: "done" }) }), "Store the kubeconfig");
    await shows(phaseOf(page), "Ready");
  });

  it("shows how it has drifted", async (test) => {
    const page = await openResource(test, "doks/drifter");
    await button(page, "Show the differences").click();
    await shows(region(page, "Plan").getByRole("listitem").last(), "nodePools.web.nodeCount", "4 → 2");
    test.expect((await sandbox.api.status("doks/drifter")).phase).toBe("Drifted");
  });

  it("has HTML in its description shown as text", async (test) => {
    await sandbox.api.apply(gvc(HTML));
    const page = await openResource(test, "gvc/shop");
    await button(page, "Show its plan").click();
    await shows(region(page, "Plan"), HTML);
    await shows(page.locator("main > header"), HTML);
    await shows(region(page, "Details"), JSON.stringify(HTML));
    test.expect(await page.locator("main").locator("img, script, b").count()).toBe(0);
    test.expect(await page.title()).toBe("shop · Slipway");
  });
});
