import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it, type TestContext } from "vitest";
import { runCli } from "../support/cli.ts";
import { DAY } from "../support/clock.ts";
import { findProgram } from "../support/programs.ts";
import { aDoksCluster } from "../support/specs.ts";
import { startWorld, type World } from "../support/world.ts";
import { folderWith } from "./fixtures.ts";

const KUBECTL = findProgram(process.env.KUBECTL ?? "kubectl");

/** Merges a cluster into a new kubeconfig, and gives a kubectl that is not told where the service is. */
async function kubectlFor(test: TestContext, { runtime }: World, ref: string) {
  const home = folderWith(test);
  const env = { PATH: process.env.PATH, HOME: home, KUBECONFIG: join(home, "config"), SLIPWAY_TOKEN: runtime.token };
  const merge = async () => {
    const merged = await runCli(["kubeconfig", ref, "--merge"], { env: { ...env, SLIPWAY_ENDPOINT: runtime.url } });
    expect(merged).toMatchObject({ code: 0 });
  };
  await merge();
  return {
    merge,
    kubectl: async (line: string) => (await promisify(execFile)(KUBECTL!, line.split(" "), { env })).stdout,
    forgetTokens: () => rmSync(join(home, ".cache"), { recursive: true }),
  };
}

describe.skipIf(!KUBECTL)("the real kubectl", () => {
  it("outlives its token and the service's own, and is told when the cluster is another", async (test) => {
    const world = await startWorld();
    const { api, digitalOcean } = world;
    await api.apply(aDoksCluster());
    const { kubectl, merge, forgetTokens } = await kubectlFor(test, world, "staging");
    // As someone does who reaches the cluster through a tunnel.
    const server = `${(await api.status("doks/staging")).outputs.endpoint}`.replace("127.0.0.1", "localhost");
    await kubectl(`config set-cluster slipway-doks-staging --server ${server} --tls-server-name 127.0.0.1`);
    expect(await kubectl("get nodes -o name")).toContain("node/");

    // The plugin's clock has not moved, so it hands out the expired token once more.
    await world.sweepAfter(4 * DAY);
    expect(digitalOcean.mintedTokens()).toHaveLength(2);
    await expect(kubectl("get nodes -o name")).rejects.toThrow("Unauthorized");
    expect(await kubectl("get nodes -o name")).toContain("node/");

    await api.approve(await api.apply(aDoksCluster({ region: "ams3" })));
    forgetTokens();
    await expect(kubectl("get nodes")).rejects.toThrow("kubeconfig doks/staging --merge");
    await merge();
    expect(await kubectl("get nodes -o name")).toContain("node/");
  });
});
