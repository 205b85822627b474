import { describe, expect, it } from "vitest";
import { controlPlaneProviders } from "../../../../lambdas/providers/controlplane/provider.ts";
import { KINDS } from "../../../../schemas/kinds/registry.ts";
import { actionsOf, approvalOf, refusalsOf, stagesOf } from "../plan-notation.ts";

const NOW = 1_000_000;
const MINUTE = 60_000;
const WEEK_SECONDS = 7 * 24 * 3600;
const OURS = { "slipway/owner": "s1:r1" };

const SPECS = {
  Mk8sCluster: {
    version: "1.33.4",
    firewall: [{ sourceCIDR: "203.0.113.0/24" }],
    provider: { generic: { location: "aws-eu-central-1" } },
  },
  Gvc: {},
  ControlPlaneLocation: {},
  ControlPlaneSecret: { type: "opaque", data: { payload: "hunter2" } },
};

/** How a row differs from a converged mk8s cluster without a kubeconfig. */
interface Scenario {
  kind?: keyof typeof SPECS;
  spec?: object;
  /** Null if nothing has the name. */
  live?: object | null;
  /** What the observation found to differ from the spec. */
  differs?: object[];
  /** This resource's keys, by service account. */
  keys?: Record<string, string[]>;
  facts?: object;
  memo?: object;
  kubeconfig?: object;
  intent?: "apply" | "delete" | "orphan";
  claim?: "adopt" | "take-over";
}

const providers = controlPlaneProviders({ endpoint: "http://127.0.0.1:1", defaultOrg: undefined });

function planOf({ kind = "Mk8sCluster", intent = "apply", claim, ...row }: Scenario) {
  const spec = KINDS[kind].spec.parse({ ...SPECS[kind], ...row.spec });
  const target = {
    name: "shop",
    mark: { serviceId: "s1", resourceId: "r1" },
    goal: intent === "apply" ? { intent, spec, claim } : { intent, lastSpec: spec },
    memo: { format: 1, org: "acme", id: "o1", ...row.memo },
    kubeconfig: row.kubeconfig,
  };
  const live = {
    id: "o1",
    name: "shop",
    tags: OURS,
    spec: {},
    status: { serverUrl: "https://shop.invalid" },
    links: [],
  };
  const facts = {
    org: "acme",
    live: row.live === null ? undefined : { ...live, ...row.live },
    differences: row.differs ?? [],
    deadLinks: [],
    children: [],
    objections: [],
    keys: new Map(Object.entries(row.keys ?? {})),
    ownAccount: "slipway",
    ...row.facts,
  };
  return providers[kind].plan(target as never, facts as never, NOW);
}

const change = (field: string, from: unknown, to: unknown) => ({ path: field.split("."), from, to });
const changing = (field: string, from: unknown, to: unknown) => ({ differs: [change(field, from, to)] });
const replacing = (field: string, from: unknown, to: unknown) => ({
  differs: [{ ...change(field, from, to), fixed: true }],
});
const POOLS = "provider.hetzner.nodePools";
const ranges = (...sources: string[]) => sources.map((sourceCIDR) => ({ sourceCIDR }));

const NEW = { live: null };
const UNMARKED = { live: { id: "o2", tags: {} } };
const ANOTHERS = { tags: { "slipway/owner": "s2:r2" } };
const PROTECTED = { live: { tags: { ...OURS, "cpln/protected": "true" } } };
const UNREADY = { readiness: { ready: false, message: "no nodes" } };
const NEW_REGION = replacing("provider.hetzner.region", "fsn1", "hel1");
const gvcWith = (...children: string[]) => ({ kind: "Gvc", facts: { children } }) as const;
const BUSY_GVC = gvcWith("workload/web");
const BUILT_IN = { kind: "ControlPlaneLocation", live: { origin: "builtin", provider: "aws" } } as const;

const ISSUED_AT = NOW - MINUTE;
const WANTS_KUBECONFIG = { spec: { kubeconfigServiceAccount: "kubectl" }, keys: { kubectl: [] } };
function hasKubeconfig({ expiresAt = NOW + 59 * MINUTE, ...source } = {} as Record<string, unknown>) {
  const stored = { clusterId: "o1", account: "kubectl", seconds: WEEK_SECONDS, key: "k2", previous: "k1", ...source };
  const kubeconfig = { issuedAt: ISSUED_AT, expiresAt, source: JSON.stringify(stored) };
  return { ...WANTS_KUBECONFIG, keys: { kubectl: ["k1", "k2"] }, kubeconfig };
}
const DUE = hasKubeconfig({ expiresAt: NOW + MINUTE });
const RENEWAL = `kubeconfig:o1:${ISSUED_AT} (upkeep)`;

const SAFE = ["update:o1:safe:#"];
const DISRUPTIVE = ["update:o1:disruptive:#~"];
const REPLACEMENT = ["replace:o1:#! (replaces)", "create"];

describe("the stages of a plan", () => {
  it.each(Object.keys(SPECS) as (keyof typeof SPECS)[])("%s is created, left alone, and deleted", (kind) => {
    expect(stagesOf(planOf({ kind, ...NEW }))).toEqual(["create"]);
    expect(stagesOf(planOf({ kind }))).toEqual([]);
    expect(stagesOf(planOf({ kind, intent: "delete" }))).toEqual(["delete:o1:#!"]);
  });

  it.each<[string, Scenario, string[]]>([
    ["a description", changing("description", "old", "new"), SAFE],
    ["a tag", changing("tags.team", "a", "b"), SAFE],
    ["the autoscaler", changing("provider.hetzner.autoscaler.unneededTime", "10m", "5m"), SAFE],
    ["a new pool", changing(`${POOLS}.jobs`, undefined, { name: "jobs" }), SAFE],
    ["a pool's labels", changing(`${POOLS}.core.labels.tier`, "a", "b"), SAFE],
    ["a lower minSize", changing(`${POOLS}.core.minSize`, 2, 1), SAFE],
    ["a higher maxSize", changing(`${POOLS}.core.maxSize`, 4, 10), SAFE],
    ["a lower maxSize", changing(`${POOLS}.core.maxSize`, 10, 4), DISRUPTIVE],
    ["another server type", changing(`${POOLS}.core.serverType`, "cpx31", "cpx41"), DISRUPTIVE],
    ["another image", changing("provider.hetzner.image", "ubuntu-22.04", "ubuntu-24.04"), DISRUPTIVE],
    ["a removed pool", changing(`${POOLS}.jobs`, { name: "jobs" }, undefined), ["drop-pools:o1:#!"]],
    ["a new add-on", changing("addOns.dashboard", undefined, {}), SAFE],
    ["a removed add-on", changing("addOns.dashboard", {}, undefined), DISRUPTIVE],
    [
      "a firewall's order",
      changing("firewall", ranges("10.0.0.0/8", "11.0.0.0/8"), ranges("11.0.0.0/8", "10.0.0.0/8")),
      SAFE,
    ],
    ["a firewall's ranges", changing("firewall", ranges("10.0.0.0/8"), ranges("11.0.0.0/8")), DISRUPTIVE],
    ["the next minor", changing("version", "1.33.4", "1.34.2"), DISRUPTIVE],
    ["a patch with more digits", changing("version", "1.33.9", "1.33.10"), DISRUPTIVE],
    [
      "a safe and a disruptive change, in one write",
      { differs: [change("description", "a", "b"), change("version", "1.33.4", "1.33.5")] },
      DISRUPTIVE,
    ],
    ["a field that cannot change", NEW_REGION, REPLACEMENT],

    ["a cluster with no address yet", { live: { status: {} } }, ["await:o1"]],
    ["a cluster that Slipway has just changed", { memo: { awaitsReady: true }, facts: UNREADY }, ["await:o1"]],
    [
      "a change to such a cluster, which does not wait",
      { memo: { awaitsReady: true }, facts: UNREADY, ...changing(`${POOLS}.core.maxSize`, 0, 2) },
      [...SAFE, "await:o1"],
    ],
    ["a cluster that became unready by itself", { facts: UNREADY }, []],

    ["a variable of an empty GVC", { ...gvcWith("identity/app"), ...changing("env.A", "1", "2") }, SAFE],
    ["a variable of a GVC with workloads", { ...BUSY_GVC, ...changing("env.A", "1", "2") }, DISRUPTIVE],
    ["one more location", { ...BUSY_GVC, ...changing("staticPlacement.locationLinks", ["a"], ["a", "b"]) }, SAFE],
    [
      "one location fewer",
      { ...BUSY_GVC, ...changing("staticPlacement.locationLinks", ["a", "b"], ["a"]) },
      DISRUPTIVE,
    ],
    ["a first pull secret", { ...BUSY_GVC, ...changing("pullSecretLinks", undefined, ["a"]) }, SAFE],
    ["a first link to its own workload", { ...BUSY_GVC, ...changing("aliasWorkloadLink", undefined, "web") }, SAFE],
    ["a location turned on", { kind: "ControlPlaneLocation", ...changing("enabled", false, true) }, SAFE],
    ["a location turned off", { kind: "ControlPlaneLocation", ...changing("enabled", true, false) }, DISRUPTIVE],
    ["a secret's data", { kind: "ControlPlaneSecret", ...changing("data", "(hidden)", "(hidden)") }, SAFE],
    ["a secret inside a cluster's add-on", changing("addOns.byok.config", "(hidden)", "(hidden)"), SAFE],
    ["a secret's type", { kind: "ControlPlaneSecret", ...replacing("type", "dictionary", "opaque") }, REPLACEMENT],

    ["a new cluster with a kubeconfig", { ...NEW, ...WANTS_KUBECONFIG }, ["create", "kubeconfig:undefined:first"]],
    ["a first kubeconfig", WANTS_KUBECONFIG, ["kubeconfig:o1:first (upkeep)"]],
    ["a current kubeconfig, and the key before it", hasKubeconfig(), []],
    ["a kubeconfig at half its life", DUE, [RENEWAL]],
    ["a kubeconfig of another length of life", hasKubeconfig({ seconds: 3600 }), [RENEWAL]],
    ["a kubeconfig of an earlier cluster", hasKubeconfig({ clusterId: "o0" }), [RENEWAL]],
    ["a key that was revoked by hand", { ...hasKubeconfig(), keys: { kubectl: [] } }, [RENEWAL]],
    [
      "a key that no kubeconfig holds",
      { ...hasKubeconfig(), keys: { kubectl: ["k0", "k1", "k2"] } },
      ["revoke:# (upkeep)"],
    ],
    [
      "a kubeconfig that is no longer wanted",
      { ...hasKubeconfig(), spec: {} },
      ["drop-kubeconfig (upkeep), revoke:# (upkeep)"],
    ],
    ["a renewal, before a change", { ...DUE, ...changing("version", "1.33.4", "1.33.5") }, [RENEWAL, ...DISRUPTIVE]],
    [
      "a new account, after a change",
      { ...hasKubeconfig({ account: "old" }), ...changing("version", "1.33.4", "1.33.5") },
      [...DISRUPTIVE, RENEWAL],
    ],
    [
      "a renewal, before a replacement",
      { ...DUE, ...NEW_REGION },
      [RENEWAL, ...REPLACEMENT, `kubeconfig:undefined:${ISSUED_AT}`],
    ],

    ["an adoption", { ...UNMARKED, claim: "adopt" }, ["mark:o2 (adopts)"]],
    ["a take-over", { live: ANOTHERS, claim: "take-over" }, ["mark:o1 (adopts)"]],
    ["an adoption of what is managed already", { claim: "adopt" }, []],

    ["a deletion, and then its keys", { ...hasKubeconfig(), intent: "delete" }, ["delete:o1:#!", "revoke:#"]],
    ["a deletion under way", { intent: "delete", memo: { deleting: true } }, ["gone:o1"]],
    ["an apply while it is being deleted", { memo: { deleting: true } }, ["gone:o1", "create"]],
    ["a deletion of what is gone", { intent: "delete", ...NEW }, []],
    ["a deletion that finds another object under the name", { intent: "delete", ...UNMARKED }, []],
    [
      "a deletion soon after an unanswered create",
      { intent: "delete", ...NEW, memo: { askedAt: NOW - 4 * MINUTE } },
      ["await-answer"],
    ],
    [
      "a deletion long after an unanswered create",
      { intent: "delete", ...NEW, memo: { askedAt: NOW - 6 * MINUTE } },
      [],
    ],
    ["an orphaning, keys first", { ...hasKubeconfig(), intent: "orphan" }, ["revoke:#", "unmark"]],
    ["an orphaning of a built-in location", { ...BUILT_IN, intent: "orphan" }, ["unmark"]],
    ["an orphaning of another's object", { intent: "orphan", live: ANOTHERS }, []],
  ])("%s", (_, scenario, stages) => {
    const plan = planOf(scenario);
    expect(refusalsOf(plan)).toEqual([]);
    expect(stagesOf(plan)).toEqual(stages);
  });
});

describe("a plan is refused", () => {
  const OBJECTION = { objections: [{ field: "spec.version", message: "Control Plane would refuse it." }] };

  it.each<[string, Scenario, RegExp]>([
    ["a downgrade", changing("version", "1.33.10", "1.33.9"), /^spec.version: is below the live 1.33.10/],
    ["a skipped minor", changing("version", "1.33.4", "1.35.0"), /^spec.version: skips 1.34/],
    ["a new cluster that Control Plane objects to", { ...NEW, facts: OBJECTION }, /would refuse it/],
    ["a replacement that Control Plane objects to", { ...NEW_REGION, facts: OBJECTION }, /would refuse it/],
    [
      "a link to another org",
      { kind: "Gvc", spec: { pullSecretLinks: ["/org/other/secret/pull"] } },
      /^spec.pullSecretLinks\[0\]: links to another org than acme/,
    ],
    [
      "a new secret without data",
      { kind: "ControlPlaneSecret", ...NEW, spec: { data: undefined } },
      /^spec.data: is required/,
    ],
    [
      "a new location at a cloud provider",
      { kind: "ControlPlaneLocation", ...NEW, spec: { provider: "aws" } },
      /^spec.provider: must be byok/,
    ],
    [
      "a kubeconfig of Slipway's own account",
      { spec: { kubeconfigServiceAccount: "slipway" }, keys: { slipway: [] } },
      /Slipway's own service account/,
    ],
    [
      "a kubeconfig of an account that does not exist",
      { ...WANTS_KUBECONFIG, keys: {} },
      /has no service account kubectl/,
    ],
    [
      "a deletion of what has the protecting tag",
      { ...PROTECTED, intent: "delete" },
      /cpln\/protected forbids deleting/,
    ],
    [
      "a replacement of what has the protecting tag",
      { ...PROTECTED, ...NEW_REGION },
      /cpln\/protected forbids deleting/,
    ],
    ["a deletion of a built-in location", { ...BUILT_IN, intent: "delete" }, /cannot be deleted or replaced/],
    [
      "a replacement of a built-in location",
      { ...BUILT_IN, ...replacing("provider", "aws", "byok") },
      /cannot be deleted or replaced/,
    ],
    ["an object of that name that Slipway did not make", UNMARKED, /which Slipway did not make/],
    [
      "an adoption of another service's object",
      { live: { id: "o2", ...ANOTHERS }, claim: "adopt" },
      /which s2:r2 owns/,
    ],
    ["an object that has lost its tag", { live: { tags: {} } }, /has lost its ownership tag/],
    ["a deletion of what was taken over", { intent: "delete", live: ANOTHERS }, /taken over by s2:r2/],
  ])("for %s", (_, scenario, refusal) => {
    expect(refusalsOf(planOf(scenario))).toEqual([expect.stringMatching(refusal)]);
  });
});

describe("an approval", () => {
  const deleting = (...children: string[]): Scenario => ({ ...gvcWith(...children), intent: "delete" });
  const dropping = (pool: string) => changing(`${POOLS}.${pool}`, {}, undefined);

  it.each<[string, Scenario, Scenario]>([
    ["one more workload", deleting("workload/web"), deleting("workload/web", "workload/api")],
    ["another pool", dropping("jobs"), dropping("core")],
    ["a replacement with another value", NEW_REGION, replacing("provider.hetzner.region", "fsn1", "nbg1")],
    ["a new object of the same name", deleting(), { ...deleting(), live: { id: "o2" } }],
  ])("does not cover %s", (_, approved, later) => {
    expect(approvalOf(planOf(later))).not.toEqual(approvalOf(planOf(approved)));
  });

  it("still covers a GVC whose first workloads have gone", () => {
    const approved = planOf(deleting("workload/web", "workload/api"));
    const later = planOf({ ...deleting("workload/api"), memo: approved.memo });
    expect(approvalOf(later)).toEqual(approvalOf(approved));
  });
});

describe("what a plan says", () => {
  it.each<[string, Scenario, RegExp]>([
    ["a cluster without a firewall", { spec: { firewall: undefined } }, /open to everyone/],
    ["a firewall that lets everyone in", { spec: { firewall: ranges("0.0.0.0/0") } }, /open to everyone/],
    ["an upgrade", changing("version", "1.33.4", "1.34.2"), /cannot be undone/],
    [
      "a replacement on an older version",
      { differs: [...NEW_REGION.differs, change("version", "1.34.2", "1.33.4")] },
      /the new one gets 1.33.4/,
    ],
    ["data that goes with a GVC", { ...gvcWith("volumeset/db"), intent: "delete" }, /data in its volume sets/],
    [
      "an object that Terraform made",
      { live: { tags: { ...OURS, "cpln/managedByTerraform": "true" } } },
      /Terraform or Pulumi made it/,
    ],
  ])("warns of %s", (_, scenario, warning) => {
    expect(planOf(scenario).warnings).toEqual([expect.stringMatching(warning)]);
  });

  it("calls a cluster that is not ready degraded", () => {
    expect(planOf({ facts: UNREADY }).degraded).toBe("The cluster is not ready: no nodes");
  });

  it("names a missing link as the resource that would manage it", () => {
    const deadLinks = [{ path: ["pullSecretLinks", 0], kind: "secret", name: "pull" }];
    expect(planOf({ kind: "Gvc", facts: { deadLinks } }).missing).toEqual(["cpln-secret/pull"]);
  });

  it("waits, degraded, for a GVC's own workload", () => {
    const deadLinks = [{ path: ["aliasWorkloadLink"], kind: "workload", name: "web" }];
    expect(planOf({ kind: "Gvc", facts: { deadLinks } }).degraded).toBe(
      "aliasWorkloadLink waits for workload web to be made",
    );
  });

  it("hides a new secret's data", () => {
    const [creation] = actionsOf(planOf({ kind: "ControlPlaneSecret", ...NEW }));
    expect(JSON.stringify(creation)).toContain("(hidden)");
    expect(JSON.stringify(creation)).not.toContain("hunter2");
  });
});
