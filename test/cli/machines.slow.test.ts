import { expect, it } from "vitest";
import { HETZNER_TOKEN } from "../../local/simulators/hetzner/index.ts";
import { runCli } from "../support/cli.ts";
import { aCluster } from "../support/machines/cluster.ts";
import { startWorld } from "../support/world.ts";
import { doks, folderWith } from "./fixtures.ts";

it("takes a user from no Hetzner token to machines, priced in euros beside a cluster in dollars", async (test) => {
  const { runtime, hardware } = await startWorld({ machines: true, env: { HCLOUD_TOKEN: "" } });
  const group = (dstDir: string) => ({ size: "cpx22", count: 1, files: [{ src: "conf/*.txt", dstDir }] });
  const machines = { controllers: group("/etc/first"), pools: [{ name: "web", ...group("/etc/second") }] };
  const cwd = folderWith(test, {
    "fleet/edge.json": JSON.stringify(aCluster({ machines })),
    "fleet/shop.json": doks("shop"),
    "fleet/conf/a.txt": "one",
    "fleet/conf/b.txt": "two",
  });
  const env = { SLIPWAY_ENDPOINT: runtime.url, SLIPWAY_TOKEN: runtime.token };
  async function slipway(line: string, exitCode = 0, stdin?: string) {
    const { code, stdout, stderr } = await runCli(line.split(" "), { env, cwd, stdin });
    expect(code, stdout + stderr).toBe(exitCode);
    return stdout + stderr;
  }

  expect(await slipway("plan -f fleet", 1)).toContain("slipway credential set hetzner");
  await slipway("credential set hetzner", 0, `${HETZNER_TOKEN}\n`);
  const totals = "€0 → €39.98 a month (+€39.98) and $0 → $24 a month (+$24)";
  for (const plan of await Promise.all([slipway("plan -f fleet"), slipway("plan -f fleet -o markdown")]))
    expect(plan).toContain(totals);

  await slipway("apply -f fleet --yes --allow-destructive");
  expect(hardware.host("controller-1").read("/etc/first/a.txt")).toBe("one");
  expect(hardware.host("web-2").read("/etc/second/b.txt")).toBe("two");
  const [listed, described, checked] = await Promise.all(
    ["get", "describe k0s/edge", "doctor"].map((line) => slipway(line)),
  );
  expect(listed).toMatch(/k0s\/edge .* €39\.98 /);
  expect(described).toMatch(/Machines\n +NAME +POOL.*\n.*\n +web-2 +web +cpx22 +running +127\.77\./);
  expect(checked).toContain("hetzner/default");

  expect(await slipway("delete k0s/edge", 3)).toContain("€39.98 → €0 a month");

  await slipway("credential delete hetzner");
  expect(await slipway("doctor k0s/edge", 1)).toContain("slipway credential set hetzner");
});
