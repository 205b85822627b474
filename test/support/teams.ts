import { expect } from "vitest";
import { PATH_PARAMETER } from "../../schemas/api/route.ts";
import { ROUTE_LIST } from "../../schemas/api/routes.ts";
import { kubeconfigFor, statusFor } from "./access.ts";
import { type Api, type Document, refOf } from "./api.ts";
import { aGvc, aSecret } from "./controlplane.ts";
import { planRollout, rollOut } from "./rollouts.ts";
import { aDoksCluster, pool } from "./specs.ts";

// A fleet with a prod half, and what teams may and may not do to it. It runs in process, and on the deployed bundles.

export const sessionOf = (role: string) => `arn:aws:sts::111122223333:assumed-role/${role}/alice`;
const aTeam = (role: string, ...grants: object[]) => ({
  name: role.toLowerCase(),
  roles: [`arn:aws:iam::111122223333:role/people/${role}`],
  grants,
  credentials: ["digitalocean/default", "controlplane/default"],
  secrets: ["web-key"],
});
const where = "env=staging";
export const TEAMS = [
  { ...aTeam("Developers", { may: ["view", "enter:view"], where }), credentials: [], secrets: [] },
  aTeam(
    "Builders",
    { may: ["operate"], where },
    { may: ["enter:admin"], where, namespaces: ["default"] },
    { may: ["enter:admin"], where: "tier=open" },
  ),
  aTeam("Owners", { may: ["operate", "approve", "enter:admin"], where }),
];

const aResource = (kind: string, name: string, spec: object, labels: object = { env: "staging" }) => ({
  apiVersion: "slipway/v1",
  kind,
  metadata: { name, labels },
  spec,
});
export const aSettings = (teams: object[] = TEAMS) => aResource("Settings", "default", { teams }, {});
export const aCluster = (name: string, labels: Record<string, string> = { env: "staging" }, spec: object = {}) =>
  aDoksCluster({ nodePools: [pool("web", 1)], ...spec }, { name, labels });
export const anAddOn = (name: string, cluster: string, ...manifests: object[]) =>
  aResource("AddOn", name, { cluster, manifests });
export const anObject = (kind: string, name: string, value: unknown) => ({
  apiVersion: "v1",
  kind,
  metadata: { name },
  [kind === "Secret" ? "stringData" : "data"]: { value },
});
export const aBundle = (object: object) =>
  Buffer.from(JSON.stringify({ format: 1, objects: [{ source: "a", object }] }));
const aK0s = (ssh: object, host: object = {}) =>
  aResource("K0sCluster", "mine", {
    hosts: [{ role: "single", ssh: { address: "127.0.0.1", port: 1, ...ssh }, ...host }],
  });
const labelled = (document: Document, env: string) => ({
  ...document,
  metadata: { ...document.metadata, labels: { env } },
});

export type Prod = Awaited<ReturnType<typeof makeStagingAndProd>>;

/** `api` is an operator's. */
export async function makeStagingAndProd(api: Api, token: string) {
  await api.ok("PUT", "/v1/credentials/digitalocean/prod", { value: token });
  for (const name of ["prod-password", "web-key"]) await api.ok("PUT", `/v1/secrets/${name}`, { value: `of-${name}` });
  const cluster = aCluster("prod", { env: "prod" }, { credential: "prod" });
  const [rollout, ...made] = await Promise.all([
    planRollout(api, [cluster], "100%").then((request) => rollOut(api, request)),
    api.apply(aCluster("stage")),
    api.apply(labelled(aSecret({}, { name: "prod-token" }), "prod")),
  ]);
  const upload = await api.upload(aBundle(anObject("Secret", "bundled", "in-a-bundle")));
  // Its own labels say staging.
  const addOn = anAddOn("prod-db", "doks/prod", anObject("Secret", "db", "in-a-spec"), { source: "a", ...upload });
  const operation = await api.apply(addOn);
  expect([rollout, ...made, operation].map(({ state }) => state)).toEqual(Array(4).fill("Succeeded"));
  await kubeconfigFor(api, "view/doks/prod");
  const { spec } = await api.ok("GET", "/v1/resources/addon/prod-db");
  const preview = await api.preview(aCluster("prod", { env: "staging" }));
  return { rollout, operation, preview, upload, inline: spec.manifests[0].stringData.value };
}

/** Sends a well-formed request to every route, about the cluster of that name. */
export async function tryEveryRoute(api: Api, name: string, ids: { operation: string; rollout: string }) {
  const backup = "20260101T000000.000Z-v1.34.3-manual";
  const file = { sha256: "0".repeat(64), size: 1 };
  const cluster = aCluster(name, { env: name === "stage" ? "staging" : "prod" });
  const bodies: Record<string, object> = {
    submitResource: cluster,
    previewResource: cluster,
    approveChange: { uid: "any", generation: 1, actions: ["delete"] },
    scalePools: { pools: { web: 2 }, hold: "1h" },
    requestSweep: { resources: [`doks/${name}`] },
    submitRollout: { waves: ["100%"], previews: [ids.operation] },
    promoteRollout: { wave: 1 },
    restoreBackup: { from: backup },
    revokeAccess: { all: true, cluster: `doks/${name}` },
    requestUpload: file,
    requestManifestUpload: file,
    queryJoin: { resource: name, pool: "web" },
  };
  const replies = [];
  for (const { id, method, path, body } of ROUTE_LIST) {
    const own = path.includes("rollout") ? ids.rollout : path.includes("backup") ? backup : ids.operation;
    const values = {
      kind: "doks",
      name,
      id: own,
      number: "1",
      role: "view",
      namespace: "default",
      provider: "digitalocean",
    };
    const filled = path.replace(PATH_PARAMETER, (_match, key) => values[key] ?? "any");
    const { status, body: reply } = await api.request(method, filled, body && (bodies[id] ?? {}));
    replies.push({ id, status, text: id === "getOpenApi" ? "" : JSON.stringify(reply) });
  }
  return replies;
}

const ABOUT_NOTHING = [
  ...["getService", "getHealth", "getOpenApi", "getIdentity", "mayView", "mayReadKubeconfigs"],
  ...["listResources", "listHistory", "listRollouts", "listAccess", "listSecrets", "listCredentials"],
  ...["listOperations", "listAccessHistory", "listBackups"],
];
const ABOUT_STAGING = [
  ...["getResource", "getOperation", "listRevisions", "getRevision"],
  ...["getRoleKubeconfig", "getNamespaceKubeconfig"],
];

/** `api` is the developer's, below the teams' prefix. */
export async function expectOnlyStaging(api: Api, prod: Prod) {
  const [{ id: own }] = await api.history("doks/stage");
  const ids = { operation: prod.operation.id, rollout: prod.rollout.id };
  const [onStaging, onProd] = await Promise.all([
    tryEveryRoute(api, "stage", { operation: own, rollout: "ro-0" }),
    tryEveryRoute(api, "prod", ids),
  ]);
  const allowed = (replies: typeof onProd) => replies.flatMap(({ id, status }) => (status < 300 ? id : [])).sort();
  expect(allowed(onStaging)).toEqual([...ABOUT_NOTHING, ...ABOUT_STAGING].sort());
  expect(allowed(onProd)).toEqual(ABOUT_NOTHING.toSorted());
  // Any other refusal would be of a malformed request, and prove nothing.
  expect([...onStaging, ...onProd].filter(({ status }) => status >= 300 && ![403, 404].includes(status))).toEqual([]);
  expect([...onStaging, ...onProd].filter(({ status, text }) => status < 300 && /\bprod\b/.test(text))).toEqual([]);

  expect((await api.list()).map(refOf)).toEqual(["DigitalOceanCluster/stage"]);
  expect((await api.ok("GET", "/v1/history")).items.map(({ id }) => id)).toContain(own);
  const kubeconfig = await kubeconfigFor(api, "view/doks/stage");
  expect([await statusFor(kubeconfig, "/api/v1/pods"), await statusFor(kubeconfig, "/api/v1/secrets")]).toEqual([
    200, 403,
  ]);
  expect((await api.request("GET", "/v1/kubeconfigs/edit/doks/stage")).status).toBe(403);
  return kubeconfig;
}

type Request = [method: string, path: string, body?: object];
const put = (document: Document, query = ""): Request => ["PUT", `/v1/resources/${refOf(document)}${query}`, document];
const inStaging = (...manifests: object[]) => put(anAddOn("mine", "doks/stage", ...manifests));
const aMap = (value: unknown = "plain") => anObject("ConfigMap", "mine", value);
const inProd = anAddOn("mine", "doks/prod", aMap());

/** Each has the role, the request, and words from its refusal. */
export const WIDENINGS: Record<string, (prod: Prod) => [role: string, request: Request, said: string]> = {
  "relabelling prod": () => ["Owners", put(aCluster("prod")), "not your team's"],
  "relabelling into prod": () => ["Owners", put(aCluster("stage", { env: "prod" })), "with these labels"],
  "relabelling to enter": () => [
    "Builders",
    put(aCluster("stage", { env: "staging", tier: "open" })),
    "would give you enter:admin, enter:view, enter:edit",
  ],
  "prod's credential": () => ["Owners", put(aCluster("mine", undefined, { credential: "prod" })), "digitalocean/prod"],
  "prod's credential in a query": () => [
    "Owners",
    ["POST", "/v1/queries/versions/doks", { credential: "prod" }],
    "digitalocean/prod",
  ],
  "an import": () => ["Owners", ["POST", "/v1/queries/import/doks", {}], "no such route"],
  "prod's secret": () => ["Owners", inStaging(aMap({ secretRef: "prod-password" })), '"prod-password"'],
  "prod's inline secret": ({ inline }) => ["Owners", inStaging(aMap(inline)), "a secret from another spec"],
  "prod's bundle": ({ upload }) => ["Owners", inStaging({ source: "a", ...upload }), "someone else has uploaded"],
  "prod's bundle as a host's file": ({ upload }) => [
    "Owners",
    put(aK0s({ key: { secretRef: "web-key" } }, { k0sBinaryPath: upload })),
    "someone else has uploaded",
  ],
  "prod's upload as a backup": ({ upload }) => [
    "Owners",
    ["POST", "/v1/tasks/restore/k0s/mine", { from: upload, resource: aK0s({ key: { secretRef: "web-key" } }) }],
    "has not uploaded",
  ],
  "the service's key": () => ["Owners", put(aK0s({ serviceKey: true })), "the service's key"],
  "prod's output": () => ["Owners", inStaging(aMap({ outputRef: "doks/prod.endpoint" })), "There is no doks/prod."],
  "an output yet to come": () => [
    "Owners",
    put(anAddOn("mine", "doks/stage", aMap({ outputRef: "doks/next.endpoint" })), "?with=doks/next"),
    "There is no doks/next.",
  ],
  "depending on prod": () => ["Owners", put({ ...aCluster("mine"), dependsOn: ["doks/prod"] }), "no doks/prod."],
  "linking prod's secret": () => [
    "Owners",
    put(labelled(aGvc({ pullSecretLinks: ["prod-token"] }), "staging")),
    "operate on cpln-secret/prod-token",
  ],
  adopting: () => ["Owners", put(aCluster("mine"), "?claim=adopt"), "may not adopt"],
  "taking over": () => ["Owners", put(aCluster("mine"), "?claim=take-over"), "may not take-over"],
  "an add-on in prod": () => ["Owners", put(inProd), "operate on doks/prod"],
  "a preview in prod": () => [
    "Owners",
    ["POST", "/v1/previews/addon/mine?with=doks/prod", inProd],
    "plan on doks/prod",
  ],
  "an add-on in a cluster yet to come": () => [
    "Owners",
    put(anAddOn("mine", "doks/next", aMap()), "?with=doks/next"),
    "operate on doks/next",
  ],
  "prod's add-on by its labels": () => [
    "Owners",
    ["DELETE", "/v1/resources/addon/prod-db"],
    "operate on addon/prod-db",
  ],
  "an add-on to become admin": () => ["Builders", inStaging(aMap()), "needs enter:admin"],
  "a host's script to become admin": () => ["Builders", put(aK0s({ key: { secretRef: "web-key" } })), "enter:admin"],
  "sign-on to become admin": () => [
    "Builders",
    put(aCluster("stage", undefined, { sso: { enabled: true, issuerUrl: "https://127.0.0.1:1", clientId: "mine" } })),
    "needs enter:admin",
  ],
  "another's preview": ({ preview }) => [
    "Owners",
    ["POST", "/v1/rollouts", { waves: ["100%"], previews: [preview.id] }],
    "the resource of preview",
  ],
  "overriding prod's rollout": ({ rollout }) => [
    "Owners",
    put(aCluster("stage"), `?overrideRollout=${rollout.id}`),
    "all of rollout",
  ],
  "revoking everywhere": () => ["Owners", ["POST", "/v1/revocations", { all: true }], "one cluster at a time"],
  "the settings": () => ["Owners", put(aSettings()), "Only an administrator"],
};

export async function expectRefused(
  as: (role: string) => Api,
  [role, [method, path, body], said]: ReturnType<(typeof WIDENINGS)[string]>,
) {
  const reply = await as(role).request(method, path, body);
  expect(reply.body).toMatchObject({ status: expect.toBeOneOf([403, 404]), detail: expect.stringContaining(said) });
}
