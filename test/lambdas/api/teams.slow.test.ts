import { Readable } from "node:stream";
import { beforeAll, describe, expect, it } from "vitest";
import { startRuntime } from "../../../local/embedded/runtime.ts";
import { SIMULATOR_TOKEN } from "../../../local/simulators/digitalocean/index.ts";
import { mountedAt } from "../../../schemas/api/route.ts";
import { gatewayTo } from "../../cli/aws-stand-ins.ts";
import { kubeconfigFor, statusFor } from "../../support/access.ts";
import { Api } from "../../support/api.ts";
import { runCli } from "../../support/cli.ts";
import { planRollout, rollOut } from "../../support/rollouts.ts";
import {
  aBundle,
  aCluster,
  anAddOn,
  anObject,
  aSettings,
  expectOnlyStaging,
  expectRefused,
  makeStagingAndProd,
  type Prod,
  sessionOf,
  TEAMS,
  tryEveryRoute,
  WIDENINGS,
} from "../../support/teams.ts";
import { createWorld, type World } from "../../support/world.ts";

const SUCCEEDED = { state: "Succeeded" };
const PODS = "/api/v1/pods";

let world: World;
let prod: Prod;
const services: Record<string, Awaited<ReturnType<typeof startRuntime>>> = {};

function as(role: string, mount: "team" | "plain" = "team") {
  const { url, token } = services[role]!;
  const headers = { Authorization: `Bearer ${token}` };
  return new Api((method, path, { body }) => fetch(url + mountedAt(mount, path), { method, body, headers }));
}
const refusalOf = (request: Promise<unknown>) => request.then(() => "It was let through.", String);

beforeAll(async () => {
  world = await createWorld();
  const { storage, env, clock } = world;
  const log = { info() {}, error() {} };
  for (const role of ["Developers", "Builders", "Owners", "Strangers"]) {
    services[role] = await startRuntime({ storage, mode: "embedded", env, log, user: sessionOf(role), clock });
  }
  prod = await makeStagingAndProd(world.api, SIMULATOR_TOKEN);
  expect(await world.api.apply(aSettings())).toMatchObject(SUCCEEDED);
  return () => Promise.all([...Object.values(services).map(({ stop }) => stop()), world.stop()]);
});

describe("a team", () => {
  it("that may view and enter staging sees and does exactly that", async () => {
    await expectOnlyStaging(as("Developers"), prod);
  });

  it.each(["Developers", "Owners"])("such as the %s cannot tell prod from what does not exist", async (role) => {
    const refusals = async (name: string, operation: string, rollout: string) =>
      (await tryEveryRoute(as(role), name, { operation, rollout }))
        .filter(({ status }) => status >= 300)
        .map(({ id, text }) => id + text.replace(/prod|nothing|(op|ro)-\w+/g, ""));
    expect(await refusals("prod", prod.operation.id, prod.rollout.id)).toEqual(
      await refusals("nothing", "op-0", "ro-0"),
    );
  });

  it.each(Object.keys(WIDENINGS))("cannot widen its reach by %s", (way) => expectRefused(as, WIDENINGS[way]!(prod)));

  it("enters only the namespaces that its grant names", async () => {
    const paths = ["edit/doks/stage/default", "edit/doks/stage/kube-system", "view/doks/stage", "doks/stage"];
    const replies = await Promise.all(paths.map((path) => as("Builders").request("GET", `/v1/kubeconfigs/${path}`)));
    expect(replies.map(({ status }) => status)).toEqual([200, 403, 403, 403]);
  });

  it("gives nothing to a role that is not in it", async () => {
    expect(await refusalOf(as("Strangers").list())).toContain("is in no team");
    expect(await as("Strangers").ok("GET", "/v1/whoami")).toEqual({ caller: sessionOf("Strangers"), teams: [] });
  });

  it("uses what it has supplied, what an earlier revision had, and a bundle without Secrets", async () => {
    const [owner, addOn] = [as("Owners"), (...objects: object[]) => anAddOn("site", "doks/stage", ...objects)];
    const bundle = async (api: Api, kind: string, name: string) => ({
      source: name,
      ...(await api.upload(aBundle(anObject(kind, name, "value")))),
    });
    const operators = await bundle(world.api, "Secret", "operators");
    expect(await world.api.apply(addOn(anObject("Secret", "first", "one"), operators))).toMatchObject(SUCCEEDED);
    const theirs = [anObject("Secret", "named", { secretRef: "web-key" }), anObject("Secret", "own", "two")];
    const bundles = [await bundle(owner, "Secret", "owners"), await bundle(world.api, "ConfigMap", "shared")];
    expect(await owner.approve(await owner.apply(addOn(...theirs, ...bundles)))).toMatchObject(SUCCEEDED);
    const first = await owner.ok("GET", "/v1/resources/addon/site/revisions/1");
    expect(await owner.approve(await owner.apply(first))).toMatchObject(SUCCEEDED);
    expect(await owner.delete("addon/site")).toMatchObject(SUCCEEDED);
  });

  it("rolls out a new cluster with its add-on, but no preview that names what is not its own", async () => {
    const owner = as("Owners");
    const addOn = (value: unknown) => anAddOn("fresh", "doks/fresh", anObject("Secret", "key", value));
    const request = async (api: Api, value: unknown) => {
      const { previews, ...pace } = await planRollout(owner, [aCluster("fresh")], "100%");
      const { id } = await api.follow(await api.submit(addOn(value), "?dryRun=true&with=doks/fresh"));
      return { ...pace, previews: [...previews, id] };
    };
    const asPlanner = await request(as("Owners", "plain"), prod.inline);
    expect(await refusalOf(rollOut(owner, asPlanner))).toContain("a secret from another spec");
    const own = await request(owner, "their-own");
    expect(await refusalOf(rollOut(owner, { ...own, replaces: [prod.rollout.id] }))).toContain("all of rollout");
    const { id, state } = await rollOut(owner, own);
    expect([state, (await as("Developers").ok("GET", "/v1/rollouts")).items]).toMatchObject(["Succeeded", [{ id }]]);
    expect(await owner.delete("doks/fresh")).toMatchObject(SUCCEEDED);
  });

  it("gains nothing by labels that are only asked for", async () => {
    const { api } = world;
    await api.pause("doks/prod");
    await api.submit(aCluster("prod", { env: "staging" }, { credential: "prod" }));
    expect((await api.get("doks/prod")).metadata.labels).toEqual({ env: "staging" });
    expect(await refusalOf(kubeconfigFor(as("Owners"), "doks/prod"))).toContain("no grant of enter:admin");
    expect(await as("Owners").list()).toHaveLength(1);
    await api.follow(await api.cancel("doks/prod"));
    await api.resume("doks/prod");
  });

  it("takes no name that another's add-on waits for, or that has backups", async () => {
    await world.api.apply(anAddOn("early", "doks/late", anObject("Secret", "key", { secretRef: "prod-password" })));
    expect(await refusalOf(as("Owners").submit(aCluster("late")))).toContain("not your team's");

    const ref = { kind: "K0sCluster", name: "gone" } as const;
    await world.storage.backups.put(ref, "20260101T000000.000Z-v1.34.3-manual", Readable.from(["keys"]));
    const spec = { hosts: [{ role: "single", ssh: { address: "127.0.0.1", port: 1, key: { secretRef: "web-key" } } }] };
    const k0s = { ...aCluster("gone"), kind: ref.kind, spec };
    expect(await refusalOf(as("Owners").submit(k0s))).toContain("not your team's");
    expect((await as("Owners").ok("GET", "/v1/backups/k0s/gone")).items).toEqual([]);
  });

  it("sees no history of an earlier resource whose name it has taken", async () => {
    await world.api.apply(aCluster("reused", { env: "prod" }));
    await kubeconfigFor(world.api, "doks/reused");
    await world.api.delete("doks/reused");
    const { id } = await as("Owners").apply(aCluster("reused"));
    expect(await as("Owners").history("doks/reused")).toMatchObject([{ id }]);
    expect((await as("Owners").ok("GET", "/v1/resources/doks/reused/access")).items).toEqual([]);
  });

  it("gets no vendor's token, which could not be revoked", async () => {
    const { outages } = world.digitalOcean.kubernetes;
    outages.set(String((await world.api.status("doks/reused")).outputs.id), "refuse");
    expect(await refusalOf(kubeconfigFor(as("Owners"), "doks/reused"))).toContain("ClusterUnreachable");
    expect(await kubeconfigFor(world.api, "doks/reused")).toContain("cannot be revoked");
    outages.clear();
  });

  it("is found by the CLI with no flag", async (test) => {
    const { env, verified } = await gatewayTo(test, services.Owners!, { deny: /^(?!\w+ \/v1\/team\/)/ });
    const stdin = JSON.stringify(aCluster("stage", { env: "staging", by: "cli" }));
    const [applied, whoami] = await Promise.all([
      runCli(["apply", "-f", "-", "--yes"], { env, stdin }),
      runCli(["whoami"], { env }),
    ]);
    expect(applied).toMatchObject({ code: 0, stderr: "" });
    expect(whoami.stdout).toMatch(/Policies: team member\n[\s\S]*owners +operate, approve, enter:admin +env=staging/);
    expect(verified.filter((line) => line.startsWith("PUT /v1/resources"))).toHaveLength(1);
  });

  it("loses its tokens with its grant or after a relabel, and keeps those that a policy gave", async () => {
    const tokens = [
      await kubeconfigFor(as("Developers"), "view/doks/stage"),
      await kubeconfigFor(as("Owners"), "view/doks/reused"),
      await kubeconfigFor(as("Developers", "plain"), "view/doks/stage"),
      await kubeconfigFor(as("Owners"), "view/doks/stage"),
    ];
    const statuses = () => Promise.all(tokens.map((token) => statusFor(token, PODS)));
    await world.api.approve(await world.api.apply(aSettings(TEAMS.slice(1))));
    await world.runtime.workflows.idle();
    expect(await statuses()).toEqual([401, 200, 200, 200]);
    await world.api.apply(aCluster("reused", { env: "prod" }));
    await world.sweep();
    expect(await statuses()).toEqual([401, 401, 200, 200]);
    const { items } = await world.api.ok("GET", "/v1/resources/doks/reused/access");
    expect(items[0]).toMatchObject({ type: "revocation", requestedBy: "settings" });
  });
});

it("the CLI changes the settings below the administrator's prefix, and names that policy when it is refused", async (test) => {
  const apply = async (deny: RegExp) => {
    const { env } = await gatewayTo(test, world.runtime, { deny });
    return runCli(["apply", "-f", "-", "--yes"], { env, stdin: JSON.stringify(aSettings()) });
  };
  const refused = await apply(/^PUT /);
  expect(refused.stdout + refused.stderr).toContain("administrator managed policy");
  expect(await apply(/^PUT (?!\/v1\/admin\/)/)).toMatchObject({ code: 0 });
  expect(await as("Developers").list()).toHaveLength(1);
});
