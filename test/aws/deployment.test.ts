import { beforeAll, describe, expect, it } from "vitest";
import { CPLN_TOKEN } from "../../local/simulators/controlplane/index.ts";
import { HETZNER_TOKEN } from "../../local/simulators/hetzner/index.ts";
import { aClusterOnHetzner } from "../lambdas/vendors/machines/hetzner-cluster.ts";
import { kubeconfigFor, revoke, statusFor, tokenIn } from "../support/access.ts";
import { editPool } from "../support/by-hand.ts";
import { anMk8s, aSecret } from "../support/controlplane.ts";
import { planRollout, rollOut } from "../support/rollouts.ts";
import { aDoksCluster } from "../support/specs.ts";
import {
  aSettings,
  expectOnlyStaging,
  expectRefused,
  makeStagingAndProd,
  sessionOf,
  WIDENINGS,
} from "../support/teams.ts";
import { apiAs } from "./roles.ts";
import { type Account, startAccount } from "./support/account.ts";
import { auditOf } from "./support/audit.ts";
import { CALLER } from "./support/gateway.ts";
import { aMarkedCluster, MARKERS, RECORDED_K0S, SECRET_NAME, TALKATIVE_K0S } from "./support/markers.ts";
import { REGION } from "./support/moto.ts";
import type { DeployedStack } from "./support/stack.ts";

// One story, in order, on one deployment. The last tests judge what all the earlier ones left behind.

const [DOKS, K0S] = ["doks/staging", "k0s/edge"];
const CREDENTIAL = "/v1/credentials/digitalocean/default";
const SECRET = `/v1/secrets/${SECRET_NAME}`;
const SUCCEEDED = { state: "Succeeded" };

/** Permissions that the story does not reach, and why they are granted. */
const NEVER_USED: Record<string, string> = {
  "logs:CreateLogStream": "Lambda itself uses it, under the function's role.",
  "logs:PutLogEvents": "The same.",
  "Api dynamodb:DeleteItem": "It withdraws a notice of removal, or an operation that lost a race and is then refused.",
};

let account: Account;
let stack: DeployedStack;
/** Secrets that Slipway or a host made along the way. */
const minted: string[] = [];

beforeAll(async () => {
  account = await startAccount({ hosts: 3 });
  for (const token of [MARKERS.token, MARKERS.nextToken]) account.digitalOcean.addToken({ token });
  return account.stop;
});

describe("a deployed stack", () => {
  it("comes from cdk bootstrap and cdk deploy", async () => {
    await account.bootstrap(REGION);
    stack = await account.deploy();
    expect(stack.outputs).toHaveProperty("Endpoint");
    expect(await stack.api.ok("GET", "/v1/service")).toMatchObject({ mode: "aws" });
  });

  it("keeps credentials and secrets, and takes a deleted name back", async () => {
    const { api } = stack;
    for (const [path, value] of [
      [CREDENTIAL, MARKERS.token],
      [SECRET, MARKERS.namedSecret],
    ] as const) {
      await api.ok("PUT", path, { value });
      await api.ok("DELETE", path);
      await api.ok("PUT", path, { value });
    }
    expect((await api.ok("GET", "/v1/secrets")).items).toEqual([{ name: SECRET_NAME }]);
    expect((await api.ok("GET", "/v1/credentials")).items).toMatchObject([{ provider: "digitalocean" }]);
  });

  it("makes a DigitalOcean cluster, though the stack is deployed again while the operation waits", async () => {
    const { api } = stack;
    expect(await api.ok("POST", "/v1/queries/versions/doks", {})).toMatchObject({ latest: "1.36.1-do.0" });
    expect(await api.preview(aDoksCluster())).toMatchObject(SUCCEEDED);
    expect(account.digitalOcean.writes()).toEqual([]);

    // No request is in flight meanwhile, since Lambda would let it finish.
    const submitted = api.submit(aDoksCluster());
    // Another name for the same simulator, which changes the settings of the function that is doing the work.
    const digitalOceanApiUrl = account.digitalOcean.url.replace("127.0.0.1", "localhost");
    await account.duringNextWait(() => submitted.then(() => account.redeploy({ schedule: "15m", digitalOceanApiUrl })));
    const before = account.lambda.started.length;
    expect(await api.follow(await submitted)).toMatchObject({ ...SUCCEEDED, requestedBy: CALLER });
    const worker = account.lambda.started
      .slice(before)
      .find(({ accessKey }) => accessKey === stack.functionOf("Cloud"));
    expect(worker?.description.environment).toMatchObject({ DIGITALOCEAN_API_URL: digitalOceanApiUrl });
    expect(await stack.schedule()).toMatchObject({ ScheduleExpression: "rate(15 minutes)" });

    expect(await api.status(DOKS)).toMatchObject({ phase: "Ready" });
    expect(account.digitalOcean.clusters()).toHaveLength(1);
    const kubeconfig = await api.kubeconfig(DOKS);
    expect(kubeconfig).toContain(account.digitalOcean.mintedTokens().at(-1));
    expect(await stack.secretsNamed("/kubeconfigs/")).toEqual([expect.stringContaining(kubeconfig.split("\n")[0]!)]);
  });

  it("makes a k0s cluster, from a binary sent to the presigned URL", async () => {
    const { api } = stack;
    const { fleet } = account;
    const k0sBinaryPath = await api.upload(RECORDED_K0S);
    const hosts = ["controller", "worker"].map((role) => ({ role, k0sBinaryPath }));
    expect(await api.apply(aMarkedCluster(fleet, hosts))).toMatchObject(SUCCEEDED);
    expect(await api.status(K0S)).toMatchObject({ phase: "Ready" });

    const config = fleet.hosts[0]!.read("/etc/k0s/k0s.yaml");
    const { dataSource, authPass, helmPassword, namedSecret } = MARKERS;
    for (const marker of [dataSource, authPass, helmPassword, namedSecret]) expect(config).toContain(marker);
    const token = /token: (\S+)/.exec(await api.kubeconfig(K0S))![1]!;
    expect(await stack.secretsNamed("/kubeconfigs/")).toContainEqual(expect.stringContaining(token));
    const adminKey = /client-key-data: (\S+)/.exec(fleet.hosts[0]!.read("/var/lib/k0s/pki/admin.conf"))![1]!;
    minted.push(token, adminKey, fleet.hosts[1]!.read("/etc/k0s/k0stoken").trim());
  });

  it("gives the caller a token of their own through a worker, revokes it, and finishes that on the schedule", async () => {
    const { api } = stack;
    const kubeconfig = await kubeconfigFor(api, `view/${DOKS}`);
    minted.push(tokenIn(kubeconfig));
    const overSsh = tokenIn(await kubeconfigFor(api, K0S));
    minted.push(overSsh);
    expect([await statusFor(kubeconfig, "/api/v1/pods"), account.fleet.statusWith(overSsh)]).toEqual([200, 200]);

    const { kubernetes } = account.digitalOcean;
    kubernetes.outages.set(account.digitalOcean.clusters()[0]!.id, "refuse");
    minted.push(tokenIn(await kubeconfigFor(api, DOKS)));
    const tokens = (await revoke(api, { person: "tester" })).filter(({ via }) => via === "token");
    expect(tokens).toMatchObject([
      { cluster: DOKS, person: CALLER, state: "Revoking" },
      { cluster: K0S, state: "Revoked" },
    ]);
    kubernetes.outages.clear();
    await stack.sweep();
    expect(await statusFor(kubeconfig, "/api/v1/pods")).toBe(401);
  });

  it("makes Control Plane resources in order, with a secret and a key of their own, and deletes them", async () => {
    const { api } = stack;
    const { controlPlane } = account;
    controlPlane.createServiceAccount("kubectl");
    await api.ok("PUT", "/v1/credentials/controlplane/default", { value: CPLN_TOKEN });
    const secret = await api.submit(aSecret({ data: { payload: { secretRef: SECRET_NAME } } }));
    const cluster = anMk8s(
      { kubeconfigServiceAccount: "kubectl" },
      { name: "hosted", dependsOn: ["cpln-secret/token"] },
    );
    expect([await api.apply(cluster), await api.follow(secret)]).toMatchObject([SUCCEEDED, SUCCEEDED]);
    expect(controlPlane.get("secret", "token")!.data.payload).toBe(MARKERS.namedSecret);
    expect(await api.kubeconfig("mk8s/hosted")).toContain(controlPlane.mintedKeys()[0]);
    minted.push(CPLN_TOKEN, ...controlPlane.mintedKeys());
    for (const ref of ["mk8s/hosted", "cpln-secret/token"]) expect(await api.delete(ref)).toMatchObject(SUCCEEDED);
  });

  it("plans machines through the function that holds the token, and leaves nothing when none can be had", async () => {
    const { api } = stack;
    const { machineControls } = account.hetzner;
    const credential = "/v1/credentials/hetzner/default";
    await api.ok("PUT", credential, { value: HETZNER_TOKEN });
    expect(await api.preview(aClusterOnHetzner())).toMatchObject({
      ...SUCCEEDED,
      plan: { monthlyCost: { after: { least: 19.99 }, currency: "EUR" } },
    });
    expect(account.hetzner.writes()).toEqual([]);

    machineControls.setSoldOut(["cpx22"]);
    expect((await api.apply(aClusterOnHetzner())).failure).toMatchObject({ code: "NoCapacity" });
    const keys = await stack.secretsNamed("/ssh-keys/cluster-");
    expect(keys).toHaveLength(1);
    minted.push(HETZNER_TOKEN, keys[0]!.split("\n")[2]!);
    expect(await api.delete("k0s/metal")).toMatchObject(SUCCEEDED);
    expect([machineControls.inventory(), await stack.secretsNamed("/ssh-keys/cluster-")]).toEqual([[], []]);

    await api.ok("DELETE", credential);
    expect((await api.preview(aClusterOnHetzner())).failure).toMatchObject({ code: "CredentialMissing" });
  });

  it("replaces a credential, and repairs a drift with it on the schedule", async () => {
    const { api } = stack;
    const { digitalOcean, fleet } = account;
    await api.ok("PUT", CREDENTIAL, { value: MARKERS.nextToken });
    digitalOcean.revokeToken(MARKERS.token);
    await editPool(account, "web", { count: 1 });
    await fleet.hosts[1]!.run("systemctl stop k0sworker");

    await stack.sweep();
    expect(digitalOcean.clusters()[0]!.node_pools.find(({ name }) => name === "web")).toMatchObject({ count: 2 });
    expect((await fleet.hosts[1]!.run("systemctl is-active k0sworker")).code).toBe(0);
    for (const ref of [DOKS, K0S]) {
      expect(await api.status(ref)).toMatchObject({ phase: "Ready" });
      expect((await api.history(ref))[0]).toMatchObject({ ...SUCCEEDED, requestedBy: "schedule" });
    }
  });

  it("carries a rollout out", async () => {
    const request = await planRollout(stack.api, [aDoksCluster({}, { labels: { env: "staging" } })], "100%");
    expect(await rollOut(stack.api, request)).toMatchObject({ ...SUCCEEDED, requestedBy: CALLER });
  });

  it("issues kubeconfigs again that were deleted from Secrets Manager", async () => {
    const { api } = stack;
    await stack.deleteSecretsNamed("/kubeconfigs/");
    for (const ref of [DOKS, K0S]) await expect(api.kubeconfig(ref)).rejects.toThrow("gone from the secret store");
    await stack.sweep();
    expect(await api.kubeconfig(DOKS)).toContain(account.digitalOcean.mintedTokens().at(-1));
    minted.push(/token: (\S+)/.exec(await api.kubeconfig(K0S))![1]!);
  });

  it("reports a drift that it may not repair", async () => {
    const { api } = stack;
    await editPool(account, "web", { count: 3 });
    await account.fleet.hosts[1]!.setReachable(false);
    await stack.sweep();
    await account.fleet.hosts[1]!.setReachable(true);
    expect(await api.status(DOKS)).toMatchObject({ phase: "Drifted" });
    expect(await api.status(K0S)).toMatchObject({ phase: "Degraded" });
  });

  it("fails what cannot work, with every secret at hand", async () => {
    const { api } = stack;
    const { fleet } = account;
    const spare = { port: fleet.hosts[2]!.port };
    const doomed = (host: object) => aMarkedCluster(fleet, [{ role: "single", ssh: spare, ...host }], "doomed");
    const refusalOf = async (body: unknown) => (await api.request("PUT", "/v1/resources/k0s/doomed", body)).status;

    expect(await refusalOf(doomed({ role: "conductor" }))).toBe(422);
    expect(await refusalOf(JSON.stringify(doomed({})).slice(0, -3))).toBe(422);
    expect((await api.request("PUT", CREDENTIAL, { value: MARKERS.wrongToken })).status).toBe(409);
    const badKey = await api.preview(doomed({ ssh: { ...spare, key: MARKERS.brokenKey } }));
    expect(badKey.failure).toMatchObject({ code: "KeyUnusable" });

    const { failure } = await api.apply(doomed({ k0sBinaryPath: await api.upload(TALKATIVE_K0S) }));
    expect(failure!.message).toContain("dataSource");
  });

  it("backs a cluster up to the bucket, restores it, and keeps only the newest scheduled backup", async () => {
    const { api } = stack;
    const backups = async () => (await api.ok("GET", `/v1/backups/${K0S}`)).items;
    expect(await api.follow(await api.ok("POST", `/v1/tasks/backup/${K0S}`))).toMatchObject(SUCCEEDED);
    const [{ id }] = await backups();
    const scheduled = id.replace("manual", "scheduled");
    await stack.copyBackup(id, scheduled);

    const { apiVersion, kind, spec } = await api.get(K0S);
    const resource = { apiVersion, kind, metadata: { name: "edge" }, spec: { ...spec, backups: { keep: 1 } } };
    const request = await api.ok("POST", `/v1/tasks/restore/${K0S}`, { from: id, resource });
    expect(await api.approve(await api.follow(request))).toMatchObject(SUCCEEDED);
    expect(account.fleet.clusters()[0]!.events).toContain("restore host-1");
    await stack.copyBackup(id, scheduled.replace(/^\d{4}/, "2999"));
    expect(await api.follow(await api.ok("POST", `/v1/checks/${K0S}`))).toMatchObject(SUCCEEDED);
    await api.ok("DELETE", `/v1/backups/${K0S}/${id}`);
    expect(await backups()).toMatchObject([{ origin: "scheduled", id: expect.stringMatching(/^2999/) }]);
  });

  it("deletes each cluster once that is approved, and its kubeconfig with it", async () => {
    const { api } = stack;
    for (const ref of [DOKS, K0S]) {
      const request = await api.requestDeletion(ref);
      expect(request).toMatchObject({ state: "AwaitingApproval" });
      expect(await api.approve(request)).toMatchObject(SUCCEEDED);
    }
    await stack.idle();
    expect([account.digitalOcean.clusters(), account.fleet.clusters()]).toEqual([[], []]);
    expect(await stack.secretsNamed("/kubeconfigs/")).toEqual([]);
  });

  it("tidies away the secret and the upload of a submission that was never accepted, and nothing else", async () => {
    const { api } = stack;
    const abandoned = Buffer.from("never applied");
    const { upload: sha256 } = await api.upload(abandoned);
    const kept = await stack.secretsNamed("");
    await stack.plantSecret(`secrets/inline-${"0".repeat(32)}`);
    for (const _round of ["gives notice", "removes"]) {
      await stack.skipGracePeriod();
      await stack.sweep();
    }
    expect(await stack.secretsNamed("")).toEqual(kept);
    expect(await api.ok("POST", "/v1/uploads", { sha256, size: abandoned.length })).toHaveProperty("target");
    expect((await api.ok("GET", `/v1/backups/${K0S}`)).items).toHaveLength(1);
    expect(await api.follow((await api.history(K0S)).at(-1)!)).toHaveProperty("plan");
  });

  it("takes its settings only from an administrator, and holds each team to its grants", async () => {
    const { api } = stack;
    const [administrator, as] = [
      apiAs(stack, CALLER, "admin"),
      (role: string) => apiAs(stack, sessionOf(role), "team"),
    ];
    const settle = async (settings: ReturnType<typeof aSettings>) => {
      let operation = await api.follow(await administrator.submit(settings));
      if (operation.state === "AwaitingApproval")
        operation = await api.follow(await administrator.submitApproval(operation));
      expect(operation).toMatchObject(SUCCEEDED);
    };
    await expect(as("Developers").list()).rejects.toThrow("is in no team");
    const [prod] = await Promise.all([makeStagingAndProd(api, MARKERS.nextToken), settle(aSettings())]);

    expect(await api.preview(aSettings())).toMatchObject({ upToDate: true });
    for (const byOperator of [
      () => api.submit(aSettings([])),
      () => api.requestDeletion("settings/default", "?orphan=true"),
      () => api.ok("POST", "/v1/approvals/settings/default", { uid: "any", generation: 1, actions: ["any"] }),
      () => api.pause("settings/default"),
      () => api.resume("settings/default"),
      () => api.cancel("settings/default"),
      () => api.reconcile("settings/default"),
    ]) {
      await expect(byOperator()).rejects.toThrow("Only an administrator");
    }
    await expect(administrator.submit(aDoksCluster())).rejects.toThrow("Only the settings");

    const kubeconfig = await expectOnlyStaging(as("Developers"), prod);
    minted.push(tokenIn(kubeconfig));
    for (const widening of Object.values(WIDENINGS)) await expectRefused(as, widening(prod));
    await settle(aSettings([]));
    await stack.idle();
    expect(await statusFor(kubeconfig, "/api/v1/pods")).toBe(401);
  });

  it("can stand twice in a region and again in another, each with data of its own", async () => {
    const others = await Promise.all([
      account.deploy({ context: { name: "Second" } }),
      account.bootstrap("eu-west-1").then(() => account.deploy({ region: "eu-west-1" })),
    ]);
    const services = await Promise.all([stack, ...others].map(({ api }) => api.ok("GET", "/v1/service")));
    expect(new Set(services.map(({ id }) => id)).size).toBe(3);
    for (const { api } of others) {
      expect([await api.list(), (await api.ok("GET", "/v1/credentials")).items]).toEqual([[], []]);
      expect((await api.preview(aDoksCluster())).failure).toMatchObject({ code: "CredentialMissing" });
    }
  });
});

describe("all of that", () => {
  it("crashed no step and no execution", async () => {
    expect((await stack.executions()).filter(({ status }) => status !== "SUCCEEDED")).toEqual([]);
    expect((await stack.histories()).filter(({ type }) => /Failed|TimedOut/.test(type!))).toEqual([]);
  });

  it("was announced on the bus", async () => {
    const types = new Set((await stack.events()).map((event) => event["detail-type"]));
    for (const phase of [/Ready/, /Failed/, /Drifted/, /Approval/, /Rollout Succeeded/, /Access BreakGlass/])
      expect([...types].join()).toMatch(phase);
  });

  it("made only calls that each function's policy allows", () => {
    expect(auditOf(account).denied).toEqual([]);
  });

  it("used every permission", () => {
    const isExcused = (grant: string) => Object.keys(NEVER_USED).some((excused) => grant.endsWith(excused));
    expect(
      auditOf(account)
        .unusedBy(stack)
        .filter((grant) => !isExcused(grant)),
    ).toEqual([]);
  });

  it("showed no secret outside Secrets Manager", async () => {
    const { calls, digitalOcean, fleet, lambda } = account;
    const sentTo = (service: string) =>
      calls.filter((call) => call.service === service).map(({ path, body }) => path + body);
    const places = {
      "table items": sentTo("dynamodb"),
      documents: sentTo("s3").filter((call) => !call.includes("/backups/")),
      "execution histories": await stack.histories(),
      "function logs": lambda.logs(),
      events: await stack.events(),
      replies: stack.replies.filter(({ path }) => !/^\/v1\/(kubeconfigs|break-glass)\//.test(path)),
      "command lines": fleet.hosts.flatMap((host) => host.commands),
      "process lists": fleet.hosts.map((host) => host.processes()).join(),
    };
    for (const program of [/^k0s install worker /m, /^k0s token create /m, /^systemctl start /m]) {
      expect(places["process lists"]).toMatch(program);
    }
    const secrets = [
      ...Object.values(MARKERS),
      ...minted,
      ...digitalOcean.mintedTokens(),
      fleet.privateKey.split("\n")[2]!,
    ];
    for (const [place, content] of Object.entries(places)) {
      expect(content, place).not.toHaveLength(0);
      const text = JSON.stringify(content);
      expect
        .soft(
          secrets.filter((secret) => text.includes(secret)),
          place,
        )
        .toEqual([]);
    }
  });
});
