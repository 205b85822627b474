import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it, type TestContext } from "vitest";
import { CPLN_ORG, CPLN_TOKEN } from "../../local/simulators/controlplane/index.ts";
import { folderWith } from "../cli/fixtures.ts";
import { runCli } from "../support/cli.ts";
import { aGvc, anMk8s, cplnWrites, given } from "../support/controlplane.ts";
import { startWorld } from "../support/world.ts";

/** The path of Control Plane's own CLI, which is not ours to bundle. */
const CPLN = process.env.CPLN_CLI;

async function worldWithCpln(test: TestContext) {
  const world = await startWorld();
  const home = folderWith(test);
  // Nothing else of this machine's settings, so that it can reach only the simulator.
  const env = {
    HOME: home,
    CPLN_HOME: home,
    CPLN_ENDPOINT: world.controlPlane.url,
    CPLN_TOKEN,
    CPLN_ORG,
    CPLN_SKIP_UPDATE_CHECK: "1",
    SKIP_K8S_CONVERTER_LOGGING: "true",
  };
  const cpln = async (line: string) =>
    (await promisify(execFile)(process.execPath, [CPLN!, ...line.split(" ")], { env })).stdout;
  return { ...world, cpln, home };
}

describe.runIf(CPLN)("the real cpln", () => {
  it("reads what Slipway wrote, and causes drift that Slipway repairs", async (test) => {
    const world = await worldWithCpln(test);
    const read = async (what: string) => JSON.parse(await world.cpln(`${what} -o json`));
    const cluster = anMk8s({ addOns: { dashboard: {} } });
    await given(world, cluster);
    await given(
      world,
      aGvc({ staticPlacement: { locationLinks: ["aws-us-east-2"] }, env: [{ name: "MODE", value: "live" }] }),
    );
    expect(await read("mk8s get edge")).toMatchObject({ spec: cluster.spec });
    const before = await read("gvc get shop");

    await world.cpln(
      "gvc update shop --set spec.env.MODE.value=test --set spec.staticPlacement.locationLinks+=aws-us-west-2",
    );
    await world.cpln("mk8s tag edge --tag stray=yes");
    expect(world.controlPlane.get("gvc", "shop")!.spec.env).toEqual([{ name: "MODE", value: "test" }]);
    await world.sweep();
    expect((await read("gvc get shop")).spec).toEqual(before.spec);
    expect(Object.keys(world.controlPlane.get("mk8s", "edge")!.tags)).toEqual(["slipway/owner"]);
  });

  it("creates a GVC that Slipway adopts, from the manifest that it prints", async (test) => {
    const world = await worldWithCpln(test);
    await world.cpln("gvc create --name shop --location aws-us-east-2 --env MODE=live");
    const file = join(world.home, "shop.yaml");
    writeFileSync(file, await world.cpln("gvc get shop -o yaml"));
    const { spec } = world.controlPlane.get("gvc", "shop")!;
    world.controlPlane.requests.length = 0;

    const env = { SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
    expect(await runCli(["apply", "-f", file, "--adopt", "--yes"], { env })).toMatchObject({ code: 0 });
    expect([(await world.api.status("gvc/shop")).phase, cplnWrites(world)]).toEqual(["Ready", ["PATCH gvc/shop"]]);
    expect(world.controlPlane.get("gvc", "shop")!.spec).toEqual(spec);
  });
});
