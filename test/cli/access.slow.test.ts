import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, type TestContext } from "vitest";
import { parse } from "yaml";
import { TokenCache } from "../../cli/kubeconfig/cache.ts";
import { ALICE, identitiesIn, kubeconfigFor, personIn, statusFor, tokenIn } from "../support/access.ts";
import { runCli } from "../support/cli.ts";
import { anMk8s } from "../support/controlplane.ts";
import { adminOfSimulated, worldWithCluster } from "../support/kubernetes/index.ts";
import { aDoksCluster } from "../support/specs.ts";
import { folderWith } from "./fixtures.ts";

async function start(test: TestContext) {
  const { world, cluster } = await worldWithCluster();
  const env = { HOME: folderWith(test), SLIPWAY_ENDPOINT: world.runtime.url, SLIPWAY_TOKEN: world.runtime.token };
  return { world, cluster, env, slipway: (line: string) => runCli(line.split(" "), { env }) };
}

describe("slipway access", () => {
  it("lists and revokes across clusters, and fails while a credential still works", async (test) => {
    const { world, cluster, slipway } = await start(test);
    world.controlPlane.createServiceAccount("kubectl");
    await Promise.all(
      [aDoksCluster({}, { name: "prod" }), anMk8s({ kubeconfigServiceAccount: "kubectl" })].map((each) =>
        world.api.apply(each),
      ),
    );
    const alice = await personIn(world, ALICE);
    await Promise.all(["view/doks/staging/default", "doks/prod"].map((path) => kubeconfigFor(alice.api, path)));
    const hosted = await kubeconfigFor(alice.api, "mk8s/edge");
    expect(await statusFor(hosted, "/api/v1/nodes")).toBe(200);
    const { stdout } = await slipway("access list staging");
    expect(stdout.split("\n").slice(1, -1)).toEqual([
      expect.stringMatching(/^doks\/staging +arn:\S+ +view +default +.*Active$/),
    ]);

    cluster.apis.outages.set(cluster.id(), "refuse");
    const first = await slipway("access revoke alice@example.com");
    expect(first.code).toBe(1);
    for (const line of [
      /✔ doks\/prod: Revoked/,
      /✔ mk8s\/edge: Revoked/,
      /! doks\/staging: .* not revoked yet.*\n.*cannot be reached/,
    ]) {
      expect(first.stdout).toMatch(line);
    }
    expect(await statusFor(hosted, "/api/v1/nodes")).toBe(401);

    const lent = await slipway("kubeconfig staging");
    expect([lent.code, lent.stderr]).toEqual([0, expect.stringContaining("cannot be revoked")]);
    expect((await slipway("access list")).stdout).toContain("Slipway cannot revoke a credential from the provider");
    cluster.apis.outages.clear();
    expect(await slipway(`access revoke ${ALICE}`)).toMatchObject({ code: 0 });
    expect(await slipway("access revoke --all staging")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("which Slipway cannot revoke"),
    });
  });

  it("revokes in only the cluster that is named, or in a whole fleet at once", async (test) => {
    const { world, cluster, slipway } = await start(test);
    const names = Array.from({ length: 9 }, (_, index) => `edge-${index}`);
    await Promise.all(names.map((name) => world.api.apply(aDoksCluster({}, { name }))));
    await Promise.all(["staging", ...names].map((name) => kubeconfigFor(world.api, `doks/${name}`)));
    const ids = world.digitalOcean.clusters().map(({ id }) => id);
    const entered = async () => {
      const admins = ids.map((id) => adminOfSimulated(cluster.apis, id, world.clock.now));
      return (await Promise.all(admins.map(identitiesIn))).filter((names) => names.length > 0).length;
    };
    expect([(await slipway("access revoke tester edge-1")).code, await entered()]).toEqual([0, 9]);
    for (const id of ids.slice(0, 3)) cluster.apis.outages.set(id, "refuse");
    const states = JSON.parse((await slipway("access revoke --all -o json")).stdout).map(({ state }) => state);
    expect([states.length, states.filter((state) => state === "Revoking").length]).toEqual([10, await entered()]);
    expect(states).toContain("Revoking");
  });

  it.for([
    ["access revoke", "Name a person, or give --all"],
    ["access revoke alice staging --all", "but not both"],
    ["kubeconfig staging --role owner", "view, edit, admin"],
    ["kubeconfig staging --namespace Web", "--namespace is not a valid name"],
    ["kubeconfig staging --namespace slipway-access", "holds everyone's identities"],
    ["kubeconfig staging --break-glass --role view", "cannot be used with"],
    ["kubeconfig staging --break-glass --merge", "cannot be used with"],
  ])("refuses %s before it looks for a service", async ([line, said]) => {
    expect(await runCli(line!.split(" "))).toMatchObject({ code: 1, stderr: expect.stringContaining(said!) });
  });
});

it("prints the stored credential only for --break-glass", async (test) => {
  const { world, slipway } = await start(test);
  const [personal, stored] = await Promise.all([
    slipway("kubeconfig staging"),
    slipway("kubeconfig staging --break-glass"),
  ]);
  expect([personal, stored].map(({ stdout }) => world.digitalOcean.mintedTokens().includes(tokenIn(stdout)))).toEqual([
    false,
    true,
  ]);
  expect([personal.stderr, stored.stderr]).toEqual(["", expect.stringContaining("on record")]);
});

describe("the exec plugin", () => {
  it("answers from a private cache without the service, until a merge or for another caller", async (test) => {
    const { world, env, slipway } = await start(test);
    await slipway("kubeconfig staging --merge --role view");
    const [, ...request] = parse(readFileSync(join(env.HOME, ".kube/config"), "utf8")).users[0].user.exec.args;
    const ask = async (change = {}) =>
      JSON.parse((await runCli(request, { env: { ...env, ...change } })).stdout).status;

    const first = await ask();
    expect(Math.round((Date.parse(first.expirationTimestamp) - Date.now()) / 300_000)).toBe(11);
    const folder = join(env.HOME, ".cache/slipway/tokens");
    const modes = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(
      (path) => statSync(path).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600]);
    expect((await ask({ AWS_PROFILE: "other" })).token).not.toBe(first.token);
    await slipway("kubeconfig staging --merge --role view");
    const second = await ask();
    expect(second.token).not.toBe(first.token);

    // It comes back at another address.
    await world.restart();
    expect(await ask()).toEqual(second);
  });

  it("keeps a reply for its time, and gives none to a kubectl that comes back for another", (test) => {
    const XDG_CACHE_HOME = folderWith(test);
    const cache = new TokenCache(["doks/a"], { XDG_CACHE_HOME });
    cache.write(1, { reply: "token", since: 100, until: 200 });
    expect([99, 100, 199, 200].map((now) => cache.read(1, now))).toEqual([undefined, "token", "token", undefined]);
    expect([2, 3, 3].map((asker) => cache.read(asker, 150))).toEqual(["token", "token", undefined]);
    expect(new TokenCache(["doks/b"], { XDG_CACHE_HOME }).read(1, 150)).toBeUndefined();
  });

  it("does without a cache that is damaged or cannot be written", (test) => {
    const XDG_CACHE_HOME = folderWith(test, { file: "" });
    const entry = { reply: "token", since: 100, until: 200 };
    const caches = [XDG_CACHE_HOME, join(XDG_CACHE_HOME, "file")].map(
      (XDG_CACHE_HOME) => new TokenCache([], { XDG_CACHE_HOME }),
    );
    for (const cache of caches) cache.write(1, entry);
    const folder = join(XDG_CACHE_HOME, "slipway/tokens");
    writeFileSync(join(folder, readdirSync(folder)[0]!), "null");
    expect(caches.map((cache) => cache.read(1, 150))).toEqual([undefined, undefined]);
  });
});
