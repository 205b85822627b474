import { LIMITS } from "../../../schemas/api/limits.ts";

const OWN = "apiVersion: slipway/v1\nkind: K0sCluster\nmetadata: { name: edge }\n";
const K0SCTL = "apiVersion: k0sctl.k0sproject.io/v1beta1\nkind: Cluster\n";

const times = (length: number, make: (index: number) => string) => Array.from({ length }, (_, at) => make(at)).join("");
/** As often as fits in a file. */
const fill = (unit: string) => unit.repeat(Math.floor((LIMITS.fileBytes - 1000) / unit.length));

const hosts = (count: number) =>
  `spec:\n  hosts:\n${times(count, (at) => `  - role: ${at ? "worker" : "controller"}\n    ssh:\n      address: node-${at}.example.com\n      user: ops\n      keyPath: ~/.ssh/id_ed25519\n`)}`;

function bomb(repeat: (alias: string) => string): string {
  return `l0: &l0 { a: b }\n${times(12, (level) => `l${level + 1}: &l${level + 1} ${repeat(`*l${level}`)}\n`)}`;
}

const DOKS = OWN.replace("K0s", "DigitalOcean");
/** `rows` pools, each with `columns` items in one of its lists. */
const pools = (rows: number, list: string, columns: number, item: string) =>
  `${DOKS}spec: { nodePools: [${`{ ${list}: [${`${item},`.repeat(columns)}] },`.repeat(rows)}] }`;

const DEEP = /nested more than 64/;
const EXPANDED = /once aliases are expanded/;
const LARGE = /larger than 1 MiB/;
const LONG = /more than 2000 items/;
const LINES = /more than 100000 lines/;
const MANY = /more than 100 problems/;

type Case = [name: string, input: () => string, problem: RegExp];

/** Inputs past a limit, and what each is told. Tests check the words, and `npm run bench:limits` the cost. */
export const OVERSIZED: Case[] = [
  ["a large file", () => "#".repeat(LIMITS.fileBytes + 1), /larger than 4 MiB/],
  ["1,001 hosts", () => K0SCTL + hosts(LIMITS.hosts + 1), /spec.hosts: has too many items/],
  ["30,000 empty hosts", () => `${OWN}spec: { hosts: [${"{},".repeat(30_000)}] }`, LONG],
  ["one plain value", () => `${OWN}spec: ${fill("x")}`, LARGE],
  ["one quoted value", () => `${OWN}spec: "${fill("x")}"`, LARGE],
  ["two large values", () => `${OWN}spec: [${`${"x".repeat(600_000)},`.repeat(2)}]`, LARGE],
  ["one value of many lines", () => `${OWN}spec: |\n${fill(" x\n")}`, LINES],
  ["bad escapes", () => `${OWN}spec: "${"\\q".repeat(500_000)}"`, /escape/],
  ["stray brackets", () => fill("]"), /not valid YAML/],
  ["one level too many", () => `a: ${"[".repeat(64)}${"]".repeat(64)}`, DEEP],
  ["nested flow lists", () => fill("["), DEEP],
  ["nested block lists", () => fill("- "), DEEP],
  ["nested block mappings", () => times(2800, (level) => `${" ".repeat(level)}a:\n`), DEEP],
  ["nested JSON", () => fill('{"a":'), DEEP],
  ["too many aliases", () => `a: &a 1\nb: [${`[${"*a,".repeat(1900)}],`.repeat(11)}]`, /20000 aliases/],
  ["an alias bomb", () => bomb((alias) => `[${`${alias},`.repeat(9)}]`), EXPANDED],
  ["a merge bomb", () => bomb((alias) => `{ <<: [${`${alias},`.repeat(9)}] }`), EXPANDED],
  ["aliases of a long text", () => `a: &a ${"x".repeat(10_000)}\nb: [${"*a,".repeat(500)}]`, /4 MiB once aliases/],
  ["aliases of a long list", () => `a: &a [${"1,".repeat(1000)}]\nb: [${"*a,".repeat(80)}]`, /75000 values once/],
  ["a cyclic alias", () => "a: &a { b: [*a] }", /inside its own anchor/],
  ["one item too many", () => `a: [${"1,".repeat(LIMITS.yamlItems)}1]`, LONG],
  ["tiny values", () => `[${fill("1,")}]`, LONG],
  ["tiny keys", () => times(90_000, (at) => `k${at}: 1\n`), LONG],
  ["tiny documents", () => "--- a\n".repeat(90_000), /2000 documents/],
  ["empty documents", () => "---\n".repeat(90_000), /2000 documents/],
  ["quoted values without commas", () => `a: ${fill('""')}`, /not valid YAML/],
  ["endless tags", () => fill("!a "), /YAML tokens/],
  ["unknown keys", () => `${OWN}spec:\n${times(2000, (at) => `  k${at}: 1\n`)}`, MANY],
  ["repeated keys", () => "a: 1\n".repeat(2000), MANY],
  ["empty lines in a k0sctl file", () => K0SCTL + fill("\r\n"), LINES],
  ["unset variables", () => `${K0SCTL}spec: ${fill("$a")}`, /uses variables more than/],
  ["one long variable", () => `${K0SCTL}spec: $${fill("a")}`, /is required/],
  ["a variable used over and over", () => `${K0SCTL}spec: ${"$LARGE ".repeat(9000)}`, /once variables are filled in/],
  ["zero bytes", () => "\0".repeat(LIMITS.fileBytes), LARGE],
];

/** The dearest that we know of: each gets as far as it can before it is refused. Only the benchmark runs them. */
export const WORST: Case[] = [
  ["2,000 hosts", () => K0SCTL + hosts(2000), /spec.hosts: has too many items/],
  ["19,000 hosts", () => K0SCTL + hosts(19_000), LONG],
  ["four quoted values of 1 MiB", () => `${OWN}spec: [${`"${"x".repeat(1_040_000)}",`.repeat(4)}]`, LARGE],
  [
    "a Pulumi reference bomb",
    () =>
      `name: a\nruntime: yaml\nvariables:\n  v0: [a]\n${times(12, (at) => `  v${at + 1}: [${`"\${v${at}}",`.repeat(9)}]\n`)}resources:\n  a: { type: cpln:Gvc, properties: { locations: "\${v12}" } }`,
    /too large once it is evaluated/,
  ],
  ["2,000 empty resources", () => `[${"{ kind: Gvc },".repeat(2000)}]`, MANY],
  ["24,000 wrong mappings", () => pools(24, "taints", 1000, "{}"), MANY],
  ["74,000 wrong values", () => pools(74, "tags", 1000, "$"), MANY],
  ["98,000 mappings", () => pools(98, "taints", 1000, "{}"), /lists and mappings/],
  ["endless short lists", () => pools(2000, "tags", 1000, "1"), /75000 values/],
  [
    "endless commented keys",
    () => times(99, (at) => `k${at}:\n${times(1000, (key) => ` k${key}: 1 #\n`)}`),
    /YAML tokens/,
  ],
  [
    "4 MB of JSON text in a Pulumi program",
    () =>
      `resources:\n${times(4, (at) => `  g${at}: { type: cpln:Gvc, properties: { name: g${at}, sidecar: { envoy: '[${"0,".repeat(500_000)}0]' } } }\n`)}`,
    /75000 values/,
  ],
  [
    "1,999 dangling references",
    () =>
      `resources:\n${times(1999, (at) => `  gvc${at}: { type: cpln:Gvc, properties: { name: "\${name${at}}" } }\n`)}`,
    MANY,
  ],
  [
    "deep aliases",
    () => `${OWN}a: &a [${"1,".repeat(270)}]\nspec: ${"[".repeat(60)}${"*a,".repeat(270)}${"]".repeat(60)}`,
    /not a known field/,
  ],
];

export const OVERSIZED_ENV = { LARGE: "x".repeat(100_000) };
