import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { runConsole } from "../support/console.ts";
import { aDoksCluster, pool } from "../support/specs.ts";
import { launchChromium } from "./browser.ts";
import { createSandbox } from "./sandbox.ts";

// Makes docs/reference/console.png, from a fleet in the sandbox.

const scaling = (name: string, size: string, minNodes: number) => ({
  name,
  size,
  autoScale: true,
  minNodes,
  maxNodes: 8,
});
const example = (name: string) => parse(readFileSync(`examples/controlplane/${name}.yaml`, "utf8"));

function cluster(name: string, labels: Record<string, string>, spec: object, policy?: object) {
  return aDoksCluster({ version: "1.34", ...spec }, { name, labels, policy });
}
const [production, protect] = [{ env: "production", team: "shop" }, { protect: true }];
const web = scaling("web", "s-4vcpu-8gb", 4);
const analytics = (...nodePools: object[]) => cluster("analytics", { env: "production", team: "data" }, { nodePools });
const staging = (version: string) => cluster("staging", { env: "staging", team: "shop" }, { version });

const sandbox = await createSandbox();
const { api } = sandbox;
await api.ok("PUT", "/v1/secrets/hetzner", { value: "simulated" });
for (const name of ["secret", "location"]) await api.apply(example(name));
await Promise.all(
  [
    cluster("shop-eu", production, { ha: true, nodePools: [web, scaling("batch", "c-4", 2)] }, protect),
    cluster("shop-us", production, { ha: true, region: "nyc3", nodePools: [web] }, protect),
    cluster(
      "ci-runners",
      { team: "platform" },
      { version: "1.33", nodePools: [pool("runners", 3)] },
      { drift: "report" },
    ),
    analytics(pool("query", 3, { size: "m-2vcpu-16gb" }), pool("ingest", 2)),
    staging("1.34"),
    example("cluster"),
    example("gvc"),
  ].map((resource) => api.apply(resource)),
);
await sandbox.scaleByHand("ci-runners", 5);
await api.apply(analytics(pool("query", 4, { size: "m-2vcpu-16gb" })));

const [running, browser] = await Promise.all([runConsole(sandbox.env), launchChromium()]);
const page = await browser.newPage({ viewport: { width: 1200, height: 860 }, deviceScaleFactor: 1.4 });
await api.submit(staging("1.35"));
await page.goto(running.link);
await page.getByRole("table").waitFor();
await page.screenshot({ path: "docs/reference/console.png", animations: "disabled" });
await Promise.all([browser.close(), running.stop(), sandbox.stop()]);
