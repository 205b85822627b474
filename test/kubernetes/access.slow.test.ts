import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import type { ServiceEvent } from "../../lambdas/engine/ports.ts";
import {
  ACCOUNTS,
  ALICE,
  accessIn,
  BOB,
  identitiesIn,
  kubeconfigFor,
  personIn,
  revoke,
  statusFor,
  storedGrants,
  tokenIn,
} from "../support/access.ts";
import { summariesOf } from "../support/api.ts";
import { DAY, HOUR, MINUTE } from "../support/clock.ts";
import { worldWithCluster } from "../support/kubernetes/index.ts";
import { aConfigMap, aNamespace } from "../support/kubernetes/manifests.ts";
import { aDoksCluster } from "../support/specs.ts";

const REF = "doks/staging";
const PODS = "/api/v1/namespaces/default/pods";

describe("a personal kubeconfig", () => {
  it("has the rights of its role, in the cluster or in its namespace", async () => {
    const { world, cluster } = await worldWithCluster();
    await cluster.create(aNamespace("web"));
    const rightsOf = async (path: string) => {
      const kubeconfig = await kubeconfigFor(world.api, path);
      const write = (namespace: string) =>
        statusFor(kubeconfig, `/api/v1/namespaces/${namespace}/configmaps?dryRun=All`, aConfigMap("a", {}, namespace));
      const answers = {
        pods: await statusFor(kubeconfig, "/api/v1/namespaces/web/pods"),
        secrets: await statusFor(kubeconfig, "/api/v1/namespaces/web/secrets"),
        write: await write("web"),
        roles: await statusFor(kubeconfig, "/apis/rbac.authorization.k8s.io/v1/namespaces/web/roles"),
        elsewhere: await statusFor(kubeconfig, PODS),
        namespaces: await statusFor(kubeconfig, "/api/v1/namespaces?dryRun=All", aNamespace("more")),
      };
      return Object.entries(answers)
        .flatMap(([right, status]) => (status === 403 ? [] : status === 200 ? right : status))
        .join(" ");
    };
    const expected = {
      [`view/${REF}`]: "pods elsewhere",
      [`edit/${REF}`]: "pods secrets write elsewhere",
      [`admin/${REF}`]: "pods secrets write roles elsewhere namespaces",
      [REF]: "pods secrets write roles elsewhere namespaces",
      [`view/${REF}/web`]: "pods",
      [`edit/${REF}/web`]: "pods secrets write",
      [`admin/${REF}/web`]: "pods secrets write roles",
    };
    for (const [path, rights] of Object.entries(expected))
      await expect.poll(() => rightsOf(path), { message: path }).toBe(rights);
  });

  it("is for an hour and an identity of the caller's own, and its token is kept nowhere", async () => {
    const { world, cluster } = await worldWithCluster();
    const [alice, namesake] = [await personIn(world, ALICE), await personIn(world, ALICE.replace("@", "-"))];
    const kubeconfigs = [];
    for (const { api } of [alice, alice, namesake]) kubeconfigs.push(await kubeconfigFor(api, `view/${REF}`));

    const access = await accessIn(world.api);
    const username = expect.stringMatching(
      /^system:serviceaccount:slipway-access:alice-example-com\.developers\.view\./,
    );
    expect(access).toMatchObject(Array(2).fill({ cluster: REF, role: "view", state: "Active", username }));
    expect(new Set(await identitiesIn(cluster)).size).toBe(4);
    const { username: hers, expiresAt } = access.find(({ person }) => person === ALICE)!;
    expect((await cluster.get(`${ACCOUNTS}/${hers!.split(":").at(-1)}`)).metadata.annotations).toEqual({
      "slipway/person": ALICE,
    });
    expect(Math.round((Date.parse(expiresAt) - world.clock.now()) / (10 * MINUTE))).toBe(6);
    expect(cluster.apis.requests.filter(({ path }) => path.endsWith("/token"))).toMatchObject(
      Array(3).fill({ body: { spec: { expirationSeconds: 3600 } } }),
    );

    expect(world.logs).toContainEqual(
      expect.objectContaining({ message: "Kubeconfig read", reader: ALICE, role: "view" }),
    );
    const stored = await world.api.kubeconfig(REF);
    for (const kubeconfig of kubeconfigs) {
      expect(world.everythingButSecrets()).not.toContain(tokenIn(kubeconfig));
      expect(kubeconfig).not.toContain(tokenIn(stored));
      expect(parse(kubeconfig).clusters).toEqual(parse(stored).clusters);
    }
  });

  it("is refused for what is not a role, or not a namespace to work in", async () => {
    const { world, cluster } = await worldWithCluster();
    const refusalOf = async (path: string) => (await world.api.request("GET", `/v1/kubeconfigs/${path}`)).body;
    expect(await refusalOf(`owner/${REF}`)).toMatchObject({ status: 422, problems: [{ field: "role" }] });
    expect(await refusalOf(`edit/${REF}/slipway-access`)).toMatchObject({
      status: 422,
      problems: [{ field: "namespace" }],
    });
    expect(await refusalOf(`edit/${REF}/wbe`)).toMatchObject({
      status: 404,
      detail: "The cluster has no namespace wbe.",
    });
    expect(await refusalOf("doks/other")).toMatchObject({ status: 404, detail: "There is no doks/other." });
    expect([await accessIn(world.api), await identitiesIn(cluster)]).toEqual([[], []]);
  });

  it("comes from DigitalOcean, and only for an admin, where the service cannot reach the cluster", async () => {
    const { world, cluster } = await worldWithCluster();
    const { api, digitalOcean } = world;
    cluster.apis.outages.set(cluster.id(), "refuse");
    for (const path of [`view/${REF}`, `edit/${REF}`, `admin/${REF}/default`]) {
      const { body } = await api.request("GET", `/v1/kubeconfigs/${path}`);
      expect(body).toMatchObject({
        status: 422,
        code: "ClusterUnreachable",
        remedy: expect.stringContaining("only an admin"),
      });
    }
    expect([digitalOcean.mintedTokens().length, await storedGrants(world)]).toEqual([1, []]);

    const kubeconfig = await kubeconfigFor(api, REF);
    expect(kubeconfig).toMatch(/^# Notice: .* cannot be revoked/);
    expect(tokenIn(kubeconfig)).toBe(digitalOcean.mintedTokens()[1]);
    expect(digitalOcean.requests.at(-1)!.path).toMatch(/credentials\?expiry_seconds=3600$/);
    expect(await revoke(api, { all: true })).toMatchObject([{ via: "vendor", state: "Active" }]);
    await world.sweepAfter(2 * HOUR);
    expect(await storedGrants(world)).toEqual([]);
  });

  it("does not come from DigitalOcean because one request was lost", async () => {
    const { world, cluster } = await worldWithCluster();
    let requests = 0;
    cluster.apis.intercept = (_, when) => (when === "before" && requests++ === 0 ? "drop" : undefined);
    expect(await kubeconfigFor(world.api, REF)).not.toContain("cannot be revoked");
    expect([requests > 1, world.digitalOcean.mintedTokens().length]).toEqual([true, 1]);
  });

  it("says what to do when the service's own credential has expired", async () => {
    const { world } = await worldWithCluster();
    world.clock.advance(8 * DAY);
    expect((await world.api.request("GET", `/v1/kubeconfigs/${REF}`)).body.remedy).toContain(
      `slipway reconcile ${REF}`,
    );
    await world.api.reconcile(REF);
    expect(await statusFor(await kubeconfigFor(world.api, REF), "/version")).toBe(200);
  });

  it("does not come from DigitalOcean where the cluster answers, even with a fault", async () => {
    const { world, cluster } = await worldWithCluster();
    for (const fault of [{ status: 500 }, "drop"] as const) {
      cluster.apis.intercept = ({ isWrite }) => (isWrite ? fault : undefined);
      expect((await world.api.request("GET", `/v1/kubeconfigs/${REF}`)).status).toBe(422);
    }
    expect(world.digitalOcean.mintedTokens()).toHaveLength(1);
  });
});

describe("revoking", () => {
  it("ends a person's tokens under every role, for good and in spite of a pause", async () => {
    const { world, cluster } = await worldWithCluster();
    const { api } = world;
    const [alice, elsewhere, bob] = await Promise.all(
      [ALICE, ALICE.replace("Developers", "Admins"), BOB].map((name) => personIn(world, name)),
    );
    const hers = [await kubeconfigFor(alice!.api, `edit/${REF}/default`), await kubeconfigFor(elsewhere!.api, REF)];
    const his = await kubeconfigFor(bob!.api, REF);
    await Promise.all([api.pause("all"), api.pause(REF)]);

    expect(await revoke(api, { person: "alice" })).toEqual([]);
    expect(await revoke(api, { person: "alice@example.com" })).toMatchObject(Array(2).fill({ state: "Revoked" }));
    expect(world.logs).toContainEqual(
      expect.objectContaining({ message: "Access revoked", identities: 2, by: "tester" }),
    );
    expect(await identitiesIn(cluster)).toEqual(Array(2).fill(expect.stringContaining("bob.admin.")));

    const again = await kubeconfigFor(alice!.api, `edit/${REF}/default`);
    await expect.poll(() => statusFor(again, PODS)).toBe(200);
    await world.sweep();
    for (const kubeconfig of hers) await expect.poll(() => statusFor(kubeconfig, PODS)).toBe(401);
    expect([await statusFor(again, PODS), await statusFor(his, PODS)]).toEqual([200, 200]);
  });

  it("refuses a request that does not say whose access is meant", async () => {
    const { world } = await worldWithCluster();
    await kubeconfigFor(world.api, REF);
    for (const body of [{}, { all: true, person: "bob" }, { person: "" }, { all: false }]) {
      expect((await world.api.request("POST", "/v1/revocations", body)).status).toBe(422);
    }
    expect(await accessIn(world.api)).toMatchObject([{ state: "Active" }]);
  });

  it.each([true, false])("is part of orphaning, which does not need the cluster to answer: %s", async (answers) => {
    const { world, cluster } = await worldWithCluster();
    await kubeconfigFor(world.api, REF);
    if (!answers) cluster.apis.outages.set(cluster.id(), "refuse");
    const operation = await world.api.approve(await world.api.requestDeletion(REF, "?orphan=true"));
    expect([operation.state, summariesOf(operation)[0]]).toEqual(["Succeeded", "Revoke people's access"]);
    expect(await identitiesIn(cluster)).toHaveLength(answers ? 0 : 2);
  });

  it("names a cluster that it could not reach, and the sweep finishes there", async () => {
    const { world, cluster } = await worldWithCluster();
    await kubeconfigFor(world.api, REF);
    cluster.apis.outages.set(cluster.id(), "refuse");
    const pending = [{ cluster: REF, state: "Revoking", problem: expect.stringContaining("cannot be reached") }];
    expect(await revoke(world.api, { person: "tester" })).toMatchObject(pending);
    await world.sweep();
    expect(await accessIn(world.api)).toMatchObject(pending);

    cluster.apis.outages.clear();
    await world.sweep();
    expect([await accessIn(world.api), await identitiesIn(cluster)]).toMatchObject([[{ state: "Revoked" }], []]);
  });

  it.each(["serviceaccounts", "clusterrolebindings", "token"])(
    "gives no token to a request that it overtakes at its %s, and what that made is removed",
    async (part) => {
      const { world, cluster } = await worldWithCluster();
      await kubeconfigFor(world.api, REF);
      cluster.apis.intercept = async ({ path, isWrite }, when) => {
        if (!isWrite || !path.includes(`/${part}`) || (when === "after") !== (part === "token")) return undefined;
        cluster.apis.intercept = undefined;
        await revoke(world.api, { all: true });
        return undefined;
      };
      expect((await world.api.request("GET", `/v1/kubeconfigs/${REF}`)).body).toMatchObject({ code: "AccessRevoked" });
      await world.sweep();
      expect(await identitiesIn(cluster)).toEqual([]);
    },
  );

  it("removes an identity again that a later change, such as a restore, has brought back", async () => {
    const { world, cluster } = await worldWithCluster();
    await kubeconfigFor(world.api, REF);
    const { name, namespace, annotations } = (await cluster.get(`${ACCOUNTS}/${(await identitiesIn(cluster))[0]}`))
      .metadata;
    await revoke(world.api, { all: true, cluster: REF });
    await cluster.create({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name, namespace, annotations } });
    await world.api.apply(aDoksCluster({}, { labels: { restored: "yes" } }));
    await world.sweep();
    expect(await identitiesIn(cluster)).toEqual([]);
  });
});

describe("the sweep", () => {
  it("asks nothing more of a cluster until an identity has lapsed, and then tidies it unless paused", async () => {
    const { world, cluster } = await worldWithCluster();
    const { requests } = cluster.apis;
    const requestsOfSweep = async (after: number) => {
      requests.length = 0;
      await world.sweepAfter(after);
      return requests.length;
    };
    const usual = await requestsOfSweep(0);
    await kubeconfigFor(world.api, `view/${REF}`);
    await revoke(world.api, { all: true });
    await kubeconfigFor(world.api, `edit/${REF}/default`);
    expect(await requestsOfSweep(50 * MINUTE)).toBe(usual);

    await kubeconfigFor(world.api, `edit/${REF}/default`);
    await world.sweepAfter(50 * MINUTE);
    expect([await identitiesIn(cluster), await storedGrants(world)]).toMatchObject([{ length: 2 }, { length: 1 }]);

    await world.api.pause(REF);
    await world.sweepAfter(HOUR);
    expect([await identitiesIn(cluster), await accessIn(world.api)]).toMatchObject([{ length: 2 }, []]);
    await world.api.resume(REF);
    await world.sweep();
    expect([await identitiesIn(cluster), await storedGrants(world)]).toEqual([[], []]);
    expect(await requestsOfSweep(5 * MINUTE)).toBe(usual);
  });

  it("takes nothing from someone who asks while their lapsed identity is being removed", async () => {
    const { world, cluster } = await worldWithCluster();
    await kubeconfigFor(world.api, REF);
    let kubeconfig = "";
    cluster.apis.intercept = async ({ method }) => {
      if (method !== "DELETE") return undefined;
      cluster.apis.intercept = undefined;
      kubeconfig = await kubeconfigFor(world.api, REF);
      return undefined;
    };
    await world.sweepAfter(2 * HOUR);
    await expect.poll(() => statusFor(kubeconfig, PODS)).toBe(200);
    expect(await identitiesIn(cluster)).toHaveLength(2);
  });

  it("forgets the access to a deleted cluster, which another of its name does not inherit", async () => {
    const { world, cluster } = await worldWithCluster();
    await kubeconfigFor(world.api, REF);
    await world.api.delete(REF);
    await world.api.apply(aDoksCluster());
    cluster.apis.requests.length = 0;
    expect([await accessIn(world.api), await revoke(world.api, { all: true })]).toEqual([[], []]);
    expect([await storedGrants(world), cluster.apis.writes()]).toEqual([[], []]);
  });
});

it("gives the stored credential for break-glass though the cluster is down, with an event and a record", async () => {
  const events: ServiceEvent[] = [];
  const telemetry = { count() {}, publish: async (event: ServiceEvent) => void events.push(event) };
  const { world, cluster } = await worldWithCluster({}, { telemetry });
  await kubeconfigFor(world.api, REF);
  await revoke(world.api, { all: true });
  cluster.apis.outages.set(cluster.id(), "refuse");
  events.length = 0;

  expect(tokenIn(await world.api.kubeconfig(REF))).toBe(world.digitalOcean.mintedTokens()[0]);
  expect(events).toMatchObject([{ kind: "DigitalOceanCluster", name: "staging", person: "tester" }]);
  expect(await revoke(world.api, { person: "tester" })).toContainEqual(
    expect.objectContaining({ via: "break-glass", state: "Active" }),
  );
});
