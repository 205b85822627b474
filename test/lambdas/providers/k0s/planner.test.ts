import { describe, expect, it } from "vitest";
import { planOf, type Scenario, VERSION } from "./planner-world.ts";

const NEXT = "v1.35.0+k0s.0";
const STOPPED = { isRunning: false, isApiReady: false };
const network = (fields: object) => ({ k0s: { config: { spec: { network: fields } } } });

describe("the order of a plan", () => {
  it.each<[string, Scenario, string[]]>([
    ["a converged cluster", { has: "c1 c2 c3 w4" }, []],
    ["the same hosts in another order", { has: "c1 c2 c3 w4", wants: "w4 c3 c2 c1" }, []],
    ["a single host", { wants: "s1" }, ["prepare s1", "install s1"]],
    [
      "a new cluster: controllers one by one, and the third beside the workers",
      { wants: "c1 c2 c3 w4 w5" },
      [
        "prepare c1, prepare c2, prepare c3, prepare w4, prepare w5",
        "preflight c2, preflight c3, preflight w4, preflight w5",
        "install c1",
        "install c2",
        "install c3, install w4, install w5",
        "retire-tokens c1",
      ],
    ],
    [
      "a new worker",
      { has: "c1 w2", wants: "c1 w2 w3" },
      ["prepare w3", "preflight w3", "install w3", "retire-tokens c1"],
    ],
    ["a stopped worker", { has: "c1 w2", facts: { w2: STOPPED } }, ["start w2"]],
    [
      "a stopped cluster: the controllers together, for the quorum",
      { has: "c1 c2 c3 w4", facts: { c1: STOPPED, c2: STOPPED, c3: STOPPED, w4: STOPPED } },
      ["start c1, start c2, start c3", "start w4"],
    ],
    [
      "an upgrade: every check before any restart, and controllers first",
      { has: "c1 w2 w3", version: NEXT },
      [
        "prepare c1~, prepare w2~, prepare w3~",
        "validate c1~, preflight c1~, preflight w2~, preflight w3~",
        "restart c1~",
        "restart w2~",
        "restart w3~",
      ],
    ],
    [
      "an upgrade with a new controller, which joins after it",
      { has: "c1", wants: "c1 c2", version: NEXT },
      ["prepare c1~, prepare c2~", "validate c1~, preflight c1~, preflight c2~", "restart c1~", "install c2"],
    ],
    [
      "a worker's new flag",
      { has: "c1 w2 w3", hosts: { w3: { installFlags: ["--debug"] } } },
      ["preflight w3~", "restart w3~"],
    ],
    [
      "a new label, without a restart",
      { has: "c1 w2", hosts: { w2: { installFlags: ["--labels=a=b"] } } },
      ["label w2"],
    ],
    ["a new taint", { has: "c1 w2", hosts: { w2: { installFlags: ["--taints=a=b:NoExecute"] } } }, ["label w2~"]],
    ["an edited unit", { has: "c1 w2", facts: { w2: { edited: ["the unit"] } } }, ["preflight w2~", "restart w2~"]],
    ["an interrupted restart", { has: "c1 w2", facts: { w2: { restarting: ["restart"] } } }, ["restart w2~"]],
    ["a worker that leaves", { has: "c1 w2 w3", wants: "c1 w2" }, ["remove w3!"]],
    [
      "a live controller's successor, which joins first",
      { has: "c1 c2 c3", wants: "c1 c2 c4" },
      ["prepare c4~", "preflight c4~", "install c4", "remove c3!"],
    ],
    [
      "a dead controller's successor, which etcd takes only afterwards",
      { has: "c1 c2 c3", wants: "c1 c2 c4", unreachable: "c3" },
      ["prepare c4~", "preflight c4~", "remove c3!", "install c4"],
    ],
    [
      "hooks, around a change",
      { has: "c1 w2", hosts: { w2: { installFlags: ["--debug"], hooks: { apply: { before: ["a"], after: ["b"] } } } } },
      ["hooks w2~", "preflight w2~", "restart w2~", "hooks w2"],
    ],
    ["hooks, without a change", { has: "c1 w2", hosts: { w2: { hooks: { apply: { before: ["a"] } } } } }, []],
    [
      "a takeover",
      { has: "c1", claim: "take-over", facts: { c1: { owner: "slipway:other:x", foreign: {} } } },
      ["adopt c1"],
    ],
    ["a deletion: workers first", { has: "c1 w2 w3", intent: "delete" }, ["reset w2!, reset w3!", "reset c1!"]],
    [
      "a deletion, with a host that is not ours",
      { has: "c1 w2", intent: "delete", facts: { w2: { owner: "x" } } },
      ["reset c1!"],
    ],
    ["an orphaning", { has: "c1 w2", intent: "orphan" }, ["unmark c1, unmark w2"]],
  ])("%s", (_, scenario, stages) => {
    expect(planOf(scenario)).toMatchObject({ stages, refusals: [] });
  });
});

it.each<[string, Scenario]>([
  ["It belongs to another cluster", { wants: "c1", facts: { c1: { owner: "slipway:other:x" } } }],
  ["a k0s installation that Slipway did not make", { wants: "c1", facts: { c1: { hasData: true } } }],
  ["It is in another cluster than", { has: "c1 w2", facts: { w2: { caDigest: "other" } } }],
  ["It is not Linux with systemd or OpenRC", { wants: "c1", facts: { c1: { init: "" } } }],
  ["no release for its architecture, mips", { wants: "c1", facts: { c1: { machine: "mips" } } }],
  ["is twin on both", { wants: "c1 w2 w3", facts: { w2: { hostname: "twin" }, w3: { hostname: "twin" } } }],
  ["is too old for Slipway", { wants: "c1", version: "v1.23.1+k0s.0" }],
  ["does not support going back", { has: "c1", version: "v1.33.9+k0s.0" }],
  ["would skip a minor version", { has: "c1", version: "v1.36.0+k0s.0" }],
  ["whose etcd is too old", { has: "c1", facts: { c1: { binary: { version: "v1.33.1+k0s.0" } } }, version: VERSION }],
  ["podCIDR is 10.244.0.0/16, and cannot change", { has: "c1", spec: network({ podCIDR: "10.1.0.0/16" }) }],
  ["Its paths cannot change", { has: "c1 w2", hosts: { w2: { dataDir: "/data" } } }],
  ["Its removal has begun", { has: "c1 w2", facts: { w2: { isLeaving: true } } }],
  ["is not a label or taint", { wants: "c1 w2", hosts: { w2: { installFlags: ["--labels=a=b!"] } } }],
  ["an upgrade would leave it behind", { has: "c1 w2", version: NEXT, unreachable: "w2" }],
  ["could cost the quorum", { has: "c1 c2 c3", wants: "c1 c2 c3 c4", unreachable: "c3" }],
  ["no controller that stays has the cluster's data", { has: "c1", wants: "c2", facts: { c1: STOPPED } }],
])("refuses: %s", (message, scenario) => {
  expect(planOf(scenario).refusals).toEqual([expect.stringContaining(message)]);
});

it.each<[string, Scenario]>([
  ["With two controllers, etcd needs both", { wants: "c1 c2" }],
  ["An upgrade cannot be undone", { has: "c1 c2 c3", version: NEXT }],
  ["The API is down while a controller restarts", { has: "c1", version: NEXT }],
  ["still holds the cluster's keys", { has: "c1 w2", wants: "c1", unreachable: "w2" }],
])("warns: %s", (warning, scenario) => {
  expect(planOf(scenario).warnings).toContainEqual(expect.stringContaining(warning));
});

it.each<[Scenario, string | undefined]>([
  [{ has: "c1 w2" }, undefined],
  [{ has: "c1 w2", unreachable: "w2" }, "Installed, but 127.0.0.2 cannot be reached"],
  [{ has: "c1 w2", facts: { c1: { nodes: new Map() } } }, "Installed, but node w2 is not Ready"],
  [{ has: "c1", facts: { c1: { isApiReady: false } } }, "Installed, but the API server on 127.0.0.1 is not ready"],
])("reports the health of %j", (scenario, degraded) => {
  expect(planOf(scenario).degraded).toBe(degraded);
});
