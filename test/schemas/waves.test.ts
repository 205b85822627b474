import { expect, it } from "vitest";
import { assignWaves } from "../../schemas/waves/assign.ts";

const cluster = (name: string, env: string, rest = {}) => ({
  ref: `doks/${name}`,
  labels: { env },
  relations: undefined,
  upToDate: false,
  ...rest,
});
const addOn = (name: string, { ref, labels }, rest = {}) => ({
  ref: `addon/${name}`,
  labels,
  relations: { dependsOn: [ref], links: [], serves: [], within: ref },
  upToDate: false,
  ...rest,
});
const SAME = { upToDate: true };
const DEV = cluster("dev", "dev");
const PROD = ["a", "b", "c", "d", "e"].map((name) => cluster(name, "prod"));
const [A, B] = PROD;
const USUAL = [
  { where: "env=dev", soak: "1h" },
  { where: "env in (prod)", gate: "manual" },
];

function describeWaves(waves, candidates) {
  const assigned = assignWaves({ waves, soak: "0s" }, candidates);
  if (!assigned.ok) return assigned.problems[0]!.message;
  return assigned.value
    .map(({ gate, soak, members }) => [gate, soak === "0s" ? "" : soak, ...members.map(({ ref }) => ref.split("/")[1])])
    .map((words) => words.filter(Boolean).join(" "))
    .join(" | ");
}

it.each([
  ["gives each wave its own terms", USUAL, [A, DEV], "1h dev | manual a"],
  ["drops a wave without changes, and keeps the next one's gate", USUAL, [A, { ...DEV, ...SAME }], "manual a"],
  [
    "checks again what a replaced rollout has not soaked",
    USUAL,
    [A, { ...DEV, ...SAME, isUnproven: true }],
    "1h dev | manual a",
  ],
  [
    "gates only the first step",
    [{ gate: "manual", steps: [1, "50%"], soak: "5m" }],
    PROD,
    "manual 5m a | 5m b c | 5m d e",
  ],
  [
    "counts no cluster as a step that is only checked again",
    [{ gate: "manual", steps: [1] }],
    [{ ...A, ...SAME, isUnproven: true }, ...PROD.slice(1)],
    "a | manual b | c d e",
  ],
  ["passes over steps that add nothing", [{ steps: [2, "25%", 1, 9] }], PROD, "a b | c d e"],
  ["takes no canary that does not change", [{ steps: [1] }], [{ ...A, ...SAME }, ...PROD.slice(1)], "b | c d e"],
  ["keeps a cluster with its add-ons", [{ steps: [1] }], [addOn("z", A, SAME), addOn("y", B), A, B], "a z | b y"],
  ["does so for percentages too", ["50%", "100%"], [addOn("z", A), addOn("y", B), A, B], "a z | b y"],
  [
    "checks the cluster of an add-on that changes",
    USUAL,
    [addOn("z", A), { ...A, ...SAME }, { ...B, ...SAME }],
    "manual a z",
  ],
  [
    "lets an add-on's own label put it later",
    USUAL,
    [addOn("z", DEV, { labels: { env: "prod" } }), DEV],
    "1h dev | manual z",
  ],
  [
    "prunes last, add-ons first",
    USUAL,
    [{ ...B, isDeletion: true }, addOn("y", B, { isDeletion: true }), A],
    "manual a | y b",
  ],
  ["leaves out what another rollout has", USUAL, [{ ...DEV, leftTo: "ro-1" }, A], "manual a"],
  ["refuses to leave a change out", USUAL, [cluster("x", "prd")], "leaves out doks/x"],
  [
    "refuses an add-on before its cluster",
    USUAL,
    [addOn("z", A, { labels: { env: "dev" } }), A],
    "puts addon/z before doks/a, which it needs",
  ],
])("%s", (_, waves, candidates, expected) => {
  expect(describeWaves(waves, candidates)).toBe(expected);
});
