import { describe, it, type TestContext } from "vitest";
import { folderWith } from "../cli/fixtures.ts";
import { anOperation, scriptedService } from "../cli/scripted-service.ts";
import { runConsole } from "../support/console.ts";
import { button, listedIn, region, sharedBrowser, shows } from "./page.ts";

// What a sandbox cannot be made to do, or not quickly: refuse, go away, hold hosts, and be very large.

const open = sharedBrowser();

function aResource(name: string, status: object = {}, kind = "DigitalOceanCluster") {
  return {
    apiVersion: "slipway/v1",
    kind,
    metadata: { name, labels: {}, uid: "uid", generation: 1, createdAt: "2026-01-01T00:00:00Z" },
    policy: { drift: "repair", protect: false },
    spec: { nodePools: [] },
    status: { phase: "Ready", generation: 1, message: "Up to date", outputs: {}, ...status },
  };
}

async function consoleFor(test: TestContext, env: Record<string, string>) {
  const running = await runConsole(env);
  test.onTestFinished(async () => void (await running.stop()));
  return running;
}

async function scripted(test: TestContext, ...items: ReturnType<typeof aResource>[]) {
  const service = await scriptedService(test);
  service.on(/^GET \/v1\/resources$/, { items });
  service.on(/^GET \/v1\/resources\/\w+\/\w+$/, items[0] ?? 404);
  service.on(/\/operations$/, { items: [] });
  return { service, running: await consoleFor(test, service.env) };
}

describe.concurrent("the console", () => {
  it("needs its link, says how to begin on a new embedded service, and says when it has stopped", async (test) => {
    const running = await consoleFor(test, { SLIPWAY_HOME: folderWith(test, {}) });
    const page = await open(test, `${running.url}/#token=wrong`);
    await shows(page.getByRole("alert"), "This link does not open the console");

    await page.goto(running.link);
    await shows(page.locator("main"), "No resources yet", "slipway apply");
    await running.stop();
    await shows(page.getByRole("alert"), "The console has stopped");
  });

  it("keeps what it has read while the service is away, and recovers", async (test) => {
    const { service, running } = await scripted(test, aResource("a"));
    const page = await open(test, running.link);
    await page.getByRole("table").waitFor();
    service.on(/^GET \/v1\/resources$/, "hang up");
    await shows(page.getByRole("alert"), "The service cannot be reached", "What you see was read");
    test.expect(await listedIn(page)).toEqual(["doks/a"]);

    service.on(/^GET \/v1\/resources$/, { items: [aResource("b")] });
    await page.getByRole("link", { name: "doks/b" }).waitFor();
    test.expect(await page.getByRole("alert").count()).toBe(0);
  });

  it("keeps the loss of contact in sight, and comes back to the same place in a long list", async (test) => {
    const fleet = Array.from({ length: 120 }, (_, index) => aResource(`c${index}`));
    const { service, running } = await scripted(test, ...fleet);
    const page = await open(test, running.link);
    await button(page, "Show all 120").click();
    const link = page.getByRole("link", { name: "doks/c100" });
    await link.scrollIntoViewIfNeeded();
    const place = await page.evaluate("scrollY");
    await link.click();
    await region(page, "Details").waitFor();
    await page.goBack();
    await shows(page.locator("a:focus"), "doks/c100");
    test.expect(await page.evaluate("scrollY")).toBe(place);

    service.on(/^GET \/v1\/resources$/, "hang up");
    const { y, height } = (await page.getByRole("alert").boundingBox())!;
    test.expect([y >= 0, y + height < page.viewportSize()!.height]).toEqual([true, true]);
  });

  it("shows the longest phase whole on a phone", async (test) => {
    const { running } = await scripted(test, aResource("a", { phase: "AwaitingApproval" }));
    const page = await open(test, running.link, { viewport: { width: 360, height: 640 } });
    const cell = page.locator("td.phase");
    const [outer, badge] = await Promise.all(
      [cell, cell.getByText("Awaiting approval")].map((each) => each.boundingBox()),
    );
    test.expect(badge!.x + badge!.width).toBeLessThanOrEqual(outer!.x + outer!.width);
  });

  it("names the policy that a read or an approval lacks", async (test) => {
    const awaiting = [{ key: "delete", summary: "Delete cluster a", risk: "destructive", changes: [] }];
    const { service, running } = await scripted(test, aResource("a", { phase: "AwaitingApproval", awaiting }));
    service.on(/^GET \/v1\/resources$|^POST/, 403);
    const page = await open(test, running.link);
    await shows(page.getByRole("alert"), "You do not have permission", "viewer managed policy");

    await page.goto(`${running.url}/#/doks/a`);
    await button(page, "Review and approve").click();
    await button(page, "Approve 1 action").click();
    await shows(page.getByRole("dialog").getByRole("alert"), "approver managed policy");
  });

  it("totals each currency apart, lists machines, and asks no approval for a standing one", async (test) => {
    const machines = [{ name: "web-2", pool: "web", id: "7", size: "cpx22", state: "off", publicAddress: "192.0.2.7" }];
    const outputs = { monthlyCost: 19.99, currency: "EUR", machines };
    const edge = { ...aResource("edge", { outputs }, "K0sCluster"), spec: { nodePools: [], hosts: [] } };
    const { service, running } = await scripted(test, edge, aResource("a", { outputs: { monthlyCost: 24 } }));
    const action = { key: "k", summary: "Delete web-2", risk: "destructive", approval: "standing", changes: [] };
    const plan = { stages: [{ actions: [action] }], warnings: [] };
    service.on(/operations\/op$/, { ...anOperation(), resource: { ...edge.metadata, kind: edge.kind }, plan });
    const page = await open(test, running.link);
    await shows(region(page, "Summary"), "€20 and $24");
    await shows(page.getByRole("table"), "€19.99", "$24");

    await page.goto(`${running.url}/#/k0s/edge?operation=op`);
    await shows(region(page, "Machines"), "web-2", "off", "192.0.2.7");
    await shows(region(page, "Plan"), "standing approval");
    test.expect(await button(page, "Review and approve").count()).toBe(0);
  });

  it("does not show the operation of a namesake, whatever the address asks for", async (test) => {
    const { service, running } = await scripted(test, aResource("a", {}, "Gvc"));
    service.on(/operations\/op$/, anOperation({ message: "Of the cluster" }));
    const page = await open(test, running.link);
    await page.getByRole("table").waitFor();
    await page.goto(`${running.url}/#/gvc/a?operation=op`);
    await region(page, "Details").waitFor();
    test.expect(await page.locator("main").innerText()).not.toContain("Of the cluster");
  });

  it("lists 1,000 resources, the most pressing first, and searches them all", async (test) => {
    const { expect } = test;
    const { service, running } = await scripted(test);
    const fleet = Array.from({ length: 1000 }, (_, index) =>
      aResource(`c${index}`, { phase: index === 987 ? "Failed" : "Ready", outputs: { monthlyCost: 24 } }),
    );
    for (let index = 0; index < 10; index++) {
      const page = { items: fleet.slice(index * 100, index * 100 + 100), next: index < 9 ? `${index + 1}` : undefined };
      service.on(index === 0 ? /resources$/ : new RegExp(`cursor=${index}$`), page);
    }
    const page = await open(test, running.link);
    await shows(region(page, "Summary"), "1,000", "$24,000");
    expect((await listedIn(page)).slice(0, 4)).toEqual(["doks/c987", "doks/c0", "doks/c1", "doks/c2"]);

    await page.getByRole("searchbox").fill("c999");
    expect(await listedIn(page)).toEqual(["doks/c999"]);
    await page.getByRole("searchbox").clear();
    await button(page, "Show all 1,000").click();
    expect(await listedIn(page)).toHaveLength(1000);
  });

  it("shows a cluster's hosts, and opens a long timeline at its failure", async (test) => {
    const addresses = Array.from({ length: 200 }, (_, index) => `127.0.1.${index}`);
    const hosts = addresses.map((address) => ({ role: "worker", ssh: { address, port: 1, user: "root" } }));
    const failure = { code: "Failed", message: "The disk is full.", remedy: "Free some space.", host: addresses[150] };
    const steps = addresses.map((host, index) => ({
      key: host,
      host,
      summary: "Install k0s",
      state: index < 150 ? "done" : index === 150 ? "failed" : "pending",
    }));
    const resource = aResource("a", { phase: "Failed", failure, operationId: "op" }, "K0sCluster");
    const { service, running } = await scripted(test, { ...resource, spec: { hosts } });
    const operation = anOperation({ state: "Failed", failure, steps });
    service.on(/operations\/op$/, { ...operation, resource: { ...operation.resource, kind: resource.kind } });

    const page = await open(test, running.link);
    await page.getByRole("link", { name: "k0s/a" }).click();
    await shows(page.locator("main"), "The disk is full.", "Free some space.", "150 of 200 done");
    await shows(page.getByRole("listitem").filter({ has: page.getByRole("img", { name: "failed" }) }), "127.0.1.150");
    await button(region(page, "Hosts"), "Show all 200").click();
    await shows(region(page, "Hosts").locator("tr").last(), "127.0.1.199", "worker", "root, port 1");
  });
});
