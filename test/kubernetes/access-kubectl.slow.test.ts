import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, type TestContext } from "vitest";
import { folderWith } from "../cli/fixtures.ts";
import { ALICE, BOB, personIn } from "../support/access.ts";
import { runCli } from "../support/cli.ts";
import { KUBECTL, REAL, worldWithCluster } from "../support/kubernetes/index.ts";
import { aConfigMap, aNamespace } from "../support/kubernetes/manifests.ts";
import type { World } from "../support/world.ts";

/** Someone's own machine. Its kubectl is not told where the service is. */
async function laptopOf(test: TestContext, world: World, person: string) {
  const { SLIPWAY_ENDPOINT, SLIPWAY_TOKEN } = (await personIn(world, person)).env;
  const HOME = folderWith(test);
  const env = { PATH: process.env.PATH, HOME, KUBECONFIG: join(HOME, "config"), SLIPWAY_TOKEN };
  const slipway = async (line: string) => {
    const result = await runCli(line.split(" "), { env: { ...env, SLIPWAY_ENDPOINT } });
    expect(result, result.stderr).toMatchObject({ code: 0 });
    return result.stdout;
  };
  return {
    slipway,
    save: async (options: string) => writeFileSync(env.KUBECONFIG, await slipway(`kubeconfig staging ${options}`)),
    kubectl: (line: string) =>
      new Promise<string>((resolve) => {
        execFile(KUBECTL!, line.split(" "), { env }, (error, stdout, stderr) => resolve(error ? stderr : stdout));
      }),
  };
}

describe.skipIf(!KUBECTL)("with the real kubectl", () => {
  it("a viewer lists pods and cannot read a Secret, and the cluster knows who asked", async (test) => {
    const { world, cluster } = await worldWithCluster();
    await cluster.create({ apiVersion: "v1", kind: "Secret", metadata: { name: "salary", namespace: "default" } });
    const { save, kubectl } = await laptopOf(test, world, ALICE);
    await save("--role view");
    await expect.poll(() => kubectl("get pods -n kube-system -o name")).toContain("pod/coredns");
    expect(await kubectl("get secret salary")).toContain("Forbidden");

    const askers = () =>
      REAL
        ? readFileSync(REAL.auditLog, "utf8")
            .split("\n")
            .filter((line) => line.includes("/secrets/salary"))
            .map((line) => JSON.parse(line).user.username)
        : cluster.apis.requests.filter(({ path }) => path.endsWith("/secrets/salary")).map(({ user }) => user);
    await expect.poll(askers).toEqual([expect.stringContaining(":slipway-access:alice-example-com.developers.view.")]);
  });

  it("an editor of one namespace cannot touch another, through a merged context", async (test) => {
    const { world, cluster } = await worldWithCluster();
    await cluster.create(aNamespace("web"));
    for (const namespace of ["web", "default"]) await cluster.create(aConfigMap("site", {}, namespace));
    const { slipway, kubectl } = await laptopOf(test, world, ALICE);
    expect(await slipway("kubeconfig staging --role edit --namespace web --merge")).toContain(
      "slipway-doks-staging-edit-web",
    );
    await expect.poll(() => kubectl("label configmap site by=alice")).toContain("configmap/site labeled");
    expect((await cluster.get("/api/v1/namespaces/web/configmaps/site")).metadata.labels).toEqual({ by: "alice" });
    for (const line of ["delete configmap site -n default", "get pods -n kube-system", "delete namespace web"]) {
      expect(await kubectl(line)).toMatch(/forbidden/i);
    }
    // One for the merge, and one for all those commands.
    expect(cluster.apis.requests.filter(({ path }) => path.endsWith("/token"))).toHaveLength(2);
  });

  it("a revoked token gets 401 while a colleague's works, and the plugin does not cling to one", async (test) => {
    const { world } = await worldWithCluster();
    const [saved, merged, colleague] = await Promise.all(
      [ALICE, ALICE, BOB].map((name) => laptopOf(test, world, name)),
    );
    await Promise.all([saved!.save("--role view"), colleague!.save("--role view")]);
    await merged!.slipway("kubeconfig staging --merge");
    const pods = "get pods -n kube-system -o name";
    for (const { kubectl } of [saved!, merged!, colleague!])
      await expect.poll(() => kubectl(pods)).toContain("pod/coredns");

    expect(await colleague!.slipway("access revoke alice@example.com")).toContain(`Revoked ${ALICE} (view)`);
    const revokedAt = Date.now();
    await expect.poll(() => saved!.kubectl(pods), { interval: 500 }).toMatch(/Unauthorized|provide credentials/);
    await test.annotate(`401 after ${Date.now() - revokedAt} ms`);
    expect(await colleague!.kubectl(pods)).toContain("pod/coredns");
    // She may still use the service.
    await expect.poll(() => merged!.kubectl(pods)).toContain("pod/coredns");
  });
});
