import { hostsOf, markText } from "../../../../lambdas/providers/k0s/memo.ts";
import { planApply } from "../../../../lambdas/providers/k0s/plan/apply.ts";
import { planRemoval } from "../../../../lambdas/providers/k0s/plan/removal.ts";
import { KINDS } from "../../../../schemas/kinds/registry.ts";

// Made-up facts for the planner. A host is named by its role and a number: c1, w5, b2 for both, or s1 for single.

export const VERSION = "v1.34.1+k0s.0";
const ROLES = { c: "controller", w: "worker", b: "controller+worker", s: "single" };
const RELEASES = { releasesUrl: "http://127.0.0.1:1", channelsUrl: "http://127.0.0.1:1" };
const mark = { serviceId: "service", resourceId: "cluster" };
const addressOf = (name: string) => `127.0.0.${name.slice(1)}`;

export interface Scenario {
  /** The hosts that were installed earlier, with the default spec. */
  has?: string;
  wants?: string;
  intent?: "delete" | "orphan";
  claim?: string;
  version?: string;
  spec?: object;
  /** Fields of the spec, and facts, by host. */
  hosts?: Record<string, object>;
  facts?: Record<string, object>;
  unreachable?: string;
}

const namesIn = (text = "") => text.split(" ").filter(Boolean);

function specOf({ wants, version = VERSION, spec = {}, hosts = {} }: Scenario) {
  return KINDS.K0sCluster.spec.parse({
    ...spec,
    k0s: { version, ...spec.k0s },
    hosts: namesIn(wants).map((name) => ({
      role: ROLES[name[0]],
      ssh: { address: addressOf(name), key: { secretRef: "key" } },
      ...hosts[name],
    })),
  });
}

function blankFacts(name: string, login: object) {
  return {
    ...{ system: "Linux", machine: "x86_64", os: "debian", vendor: "", init: "systemd", executableSuffix: "" },
    ...{ certificates: [], files: [], edited: [], exposed: [], nodes: new Map(), members: new Map() },
    ...{ hasService: false, hasData: false, isRunning: false, isApiReady: false, isLeaving: false },
    addresses: [{ device: "eth0", ip: addressOf(name), isVirtual: false }],
    hostname: name,
    now: 0,
    login,
  };
}

/** What the hosts report once the plan that installs them has run. */
function installed(has: string) {
  const names = namesIn(has);
  const install = rawPlan({ wants: has });
  const inputs = install.stages.flatMap(({ actions }) => actions.map(({ input }) => input));
  const node = { isReady: true, isCordoned: false, labels: new Map(), taints: new Map(), managed: undefined };
  const nodes = new Map(names.filter((name) => name[0] !== "c").map((name) => [name, node]));
  const members = new Map(names.filter((name) => "cb".includes(name[0])).map((name) => [name, addressOf(name)]));
  const facts = names.map((name) => ({
    ...{ owner: markText(mark), identity: name, caDigest: "ca", binary: { version: VERSION } },
    ...{ hasService: true, hasData: true, hasJoined: true, isRunning: true },
    ...(name[0] !== "w" && { isApiReady: true, nodes, members }),
    installed: inputs.find((input) => input.do === "install" && input.host === addressOf(name)).settings,
  }));
  const hosts = install.memo.hosts.map((host) => ({ ...host, joinedAs: host.ssh.address }));
  return { memo: { ...install.memo, hosts }, facts: Object.fromEntries(names.map((name, at) => [name, facts[at]])) };
}

function nameIn({ has, wants }: Scenario, address: string) {
  return namesIn(`${has ?? ""} ${wants ?? ""}`).find((name) => addressOf(name) === address);
}

function rawPlan(scenario: Scenario) {
  const { has, intent, claim, version = VERSION } = scenario;
  const before = has ? installed(has) : undefined;
  const spec = intent ? undefined : specOf({ wants: has, ...scenario });
  const target = { name: "test", mark, goal: { intent: intent ?? "apply", spec, claim }, memo: before?.memo };
  const facts = {
    hosts: [],
    unreachable: [],
    version,
    backups: [],
    database: "sqlite-file",
    chartValues: [],
    manifests: { objects: [], problems: [] },
  };
  for (const listed of hostsOf(target)) {
    const { id, ssh } = listed.record;
    const name = nameIn(scenario, id);
    const host = { ...listed, known: before?.memo.hosts.find((known) => known.id === id), files: [] };
    const seen = { ...blankFacts(name, ssh), ...before?.facts[name], ...scenario.facts?.[name] };
    if (namesIn(scenario.unreachable).includes(name))
      facts.unreachable.push({ ...host, error: new Error("No answer.") });
    else facts.hosts.push({ ...host, facts: seen });
  }
  return spec ? planApply(target, spec, facts, RELEASES, 0) : planRemoval(target, facts);
}

/** Each stage is a line of verbs and hosts, without upkeep. "~" marks a disruptive action, and "!" a destructive one. */
export function planOf(scenario: Scenario) {
  const { stages, refusals = [], warnings, degraded } = rawPlan(scenario);
  const shown = ({ input, risk }) =>
    `${input.do} ${nameIn(scenario, input.host)}${{ safe: "", disruptive: "~", destructive: "!" }[risk]}`;
  return {
    stages: stages
      .map(({ actions }) =>
        actions
          .filter(({ upkeep }) => !upkeep)
          .map(shown)
          .join(", "),
      )
      .filter(Boolean),
    refusals: refusals.map(({ message }) => message),
    warnings,
    degraded,
  };
}
