import { resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { readFiles, readRequestBody } from "../../../schemas/formats/index.ts";
import { DOKS, K0SCTL } from "./reading.ts";

type Files = Record<string, string>;

/** Reads the files that are `named`, or all as in a folder. */
function readAll(files: Files, named = Object.keys(files)) {
  const opened: string[] = [];
  const readFile = (path: string) => (opened.push(path) && path in files ? Buffer.from(files[path]!) : undefined);
  const reading = readFiles(
    named.map((file) => ({ file, bytes: Buffer.from(files[file]!) })),
    { readFile },
  );
  const problems = reading.problems.map(({ file, line, field, message }) =>
    [`${file}:${line}`, field, message].filter(Boolean).join(": "),
  );
  return { ...reading, told: problems, opened, names: reading.resources.map(({ resource }) => resource.metadata.name) };
}

function last(files: Files) {
  const { resources, told } = readAll(files);
  expect(told).toEqual([]);
  return resources.at(-1)!.resource;
}

const BASE = `apiVersion: slipway/v1
kind: DigitalOceanCluster
metadata: { labels: { team: web, tier: gold } }
policy: { protect: true }
spec:
  region: fra1
  version: 1.30
  ha: true
  tags: [one, two]
  nodePools:
    - { name: web, size: s-2vcpu-4gb, nodeCount: 2 }
    - { name: jobs, size: s-2vcpu-4gb, nodeCount: 1 }
`;
const heir = (rest = "", base = "./base.yaml", name = "a") =>
  `extends: ${base}\nmetadata: { name: ${name} }\n${rest}\n`;
const pools = (spec) => spec.nodePools.map(({ name, size, nodeCount }) => `${name} ${size} ${nodeCount}`);

describe("merging", () => {
  it("gives what the same resource gives when it is written out", () => {
    const whole = BASE.replace("{ labels", "{ name: a, labels").replace("fra1", "ams3");
    expect(last({ "base.yaml": BASE, "a.yaml": heir("spec: { region: ams3 }") })).toEqual(last({ "a.yaml": whole }));
  });

  it.for<[string, string[]]>([
    [
      "[{ name: jobs, nodeCount: 5 }, { name: gpu, size: g, nodeCount: 0 }]",
      ["web s-2vcpu-4gb 2", "jobs s-2vcpu-4gb 5", "gpu g 0"],
    ],
    ["[{ name: web, $patch: delete }]", ["jobs s-2vcpu-4gb 1"]],
    ["[{ $patch: replace }, { name: gpu, size: g, nodeCount: 1 }]", ["gpu g 1"]],
  ])("lays the pools %s over the base's", ([own, expected]) => {
    expect(pools(last({ "base.yaml": BASE, "a.yaml": heir(`spec: { nodePools: ${own} }`) }).spec)).toEqual(expected);
  });

  it("removes a field that is null, replaces a plain list, and inherits a field that is left empty", () => {
    const own =
      "extends: base.yaml\nmetadata: { name: a, labels: { tier: null, env: dev } }\npolicy:\nspec: { ha: ~, tags: [three] }";
    const { metadata, policy, spec } = last({ "base.yaml": BASE, "a.yaml": own });
    expect([metadata.labels, policy.protect, spec.tags]).toEqual([{ team: "web", env: "dev" }, true, ["three"]]);
    expect(spec).not.toHaveProperty("ha");
  });

  it("replaces a map that says so", () => {
    const own = "extends: base.yaml\nmetadata: { name: a, labels: { $patch: replace, env: dev } }";
    expect(last({ "base.yaml": BASE, "a.yaml": own }).metadata.labels).toEqual({ env: "dev" });
  });

  it("lets the last base win, and does not let a base that two share undo the first", () => {
    const { spec } = last({
      "base.yaml": BASE,
      "env/prod.yaml": "extends: ../base.yaml\nspec: { version: 1.33, region: nyc1 }",
      "eu.yaml": "extends: base.yaml\nspec: { region: ams3 }",
      "a.yaml": heir("", "[env/prod.yaml, eu.yaml]"),
    });
    expect(spec).toMatchObject({ version: "1.33", region: "ams3" });
  });

  it("merges an add-on's objects and values, which are YAML 1.1 in a base with no kind too", () => {
    const object = (data: string) => `{ apiVersion: v1, kind: ConfigMap, metadata: { name: c }, data: { ${data} } }`;
    const { spec } = last({
      "base.yaml": `spec:\n  chart: { path: c, values: { mode: 0644, probe: { a: 1 }, gone: 1 } }\n  manifests: [one.yaml, ${object("a: x")}]`,
      "a.yaml": heir(`apiVersion: slipway/v1\nkind: AddOn\nspec:\n  cluster: doks/a
  chart: { values: { probe: null, gone: { $patch: delete } } }\n  manifests: [./one.yaml, two.yaml, ${object("b: z")}]`),
    });
    expect(spec.chart.values).toEqual({ mode: 420, probe: null });
    expect(spec.manifests).toMatchObject(["./one.yaml", { data: { a: "x", b: "z" } }, "two.yaml"]);
  });

  it("gives a rollout policy its base's waves", () => {
    const base = "apiVersion: slipway/v1\nkind: RolloutPolicy\nspec: { waves: [{ steps: [1, 25%] }] }";
    expect(readAll({ "base.yaml": base, "a.yaml": heir() }).policy?.policy.spec.waves).toEqual([{ steps: [1, "25%"] }]);
  });
});

describe("k0s hosts", () => {
  const K0S = `apiVersion: slipway/v1
kind: K0sCluster
spec:
  hosts:
    - { role: controller, ssh: { address: 127.0.0.1, port: 1, keyPath: ./key } }
    - { role: worker, ssh: { address: 127.0.0.1, port: 2, keyPath: ~/key } }
`;

  it("merge by address and port, and keep a key beside the base", () => {
    const own = "spec: { hosts: [{ ssh: { address: 127.0.0.1, port: 1, user: ops } }] }";
    expect(last({ "k0s/base.yaml": K0S, "a.yaml": heir(own, "k0s/base.yaml") }).spec.hosts).toMatchObject([
      { role: "controller", ssh: { user: "ops", keyPath: resolve("k0s/key") } },
      { role: "worker", ssh: { keyPath: "~/key" } },
    ]);
  });

  it("are not inherited from another cluster", () => {
    const own = "spec: { hosts: [{ role: single, ssh: { address: 127.0.0.1, port: 3 } }] }";
    const { resources } = readAll({ "base.yaml": `${K0S}metadata: { name: real }`, "a.yaml": heir(own) });
    expect(resources.map(({ resource }) => resource.spec.hosts.map(({ ssh }) => ssh.port))).toEqual([[1, 2], [3]]);
  });

  it("may come from a base's specFrom, whose file is then no cluster of its own", () => {
    const { resources, told } = readAll({
      "site/k0sctl.yaml": K0SCTL,
      "site/base.yaml": "specFrom: k0sctl.yaml",
      "a.yaml": heir(
        "apiVersion: slipway/v1\nkind: K0sCluster\nspec: { k0s: { version: v1.33.1+k0s.0 } }",
        "site/base.yaml",
      ),
    });
    expect(told).toEqual([]);
    expect(resources.map(({ resource }) => resource.spec)).toMatchObject([
      { hosts: [{ role: "controller" }], k0s: { version: "v1.33.1+k0s.0" } },
    ]);
  });
});

describe("a folder", () => {
  it("keeps a resource that another extends", () => {
    expect(readAll({ "base.yaml": DOKS, "a.yaml": heir() })).toMatchObject({ names: ["staging", "a"], told: [] });
  });

  it("refuses a file with no name that nothing extends, and a name is never inherited", () => {
    const { told, problems } = readAll({ "unused.yaml": BASE, "base.yaml": DOKS, "a.yaml": "extends: base.yaml" });
    expect(told).toEqual(["a.yaml:1: metadata.name: is required", "unused.yaml:3: metadata.name: is required"]);
    expect(problems[1]!.remedy).toContain("no resource among these files extends it");
  });

  it("passes over the files that a base names, but no resource among them", () => {
    const { names, told } = readAll({
      "addon/base.yaml": "apiVersion: slipway/v1\nkind: AddOn\nspec: { cluster: doks/a, manifests: [objects] }",
      "addon/objects/ns.yaml": "{ apiVersion: v1, kind: Namespace, metadata: { name: a } }",
      "addon/objects/b.yaml": heir("", "../base.yaml", "b"),
      "a.yaml": heir("", "addon/base.yaml"),
    });
    expect({ names, told }).toEqual({ names: ["b", "a"], told: [] });
  });

  it("opens a base once, and not at all if it is among the files", () => {
    const files = { "base.yaml": BASE, "a.yaml": heir(), "b.yaml": heir("", "x/../base.yaml", "b") };
    expect([readAll(files, ["a.yaml", "b.yaml"]).opened, readAll(files).opened]).toEqual([["base.yaml"], []]);
  });
});

describe("problems", () => {
  const many = Object.fromEntries(
    Array.from({ length: 150 }, (_, n) => [`c${n}.yaml`, heir("", "base.yaml", `c${n}`)]),
  );

  it.for<[string, Files, string]>([
    [
      "a wrong value in a base",
      { ...many, "base.yaml": BASE.replace("nodeCount: 1", "nodeCount: few") },
      "base.yaml:12: spec.nodePools[1].nodeCount: must be a number (in c0)",
    ],
    [
      "bad YAML in a base",
      { ...many, "base.yaml": "spec:\n\tha: true" },
      "base.yaml:2: the line is indented with a tab",
    ],
    [
      "a wrong value of its own",
      { "a.yaml": heir("spec:\n  nodePools:\n  - { name: jobs, nodeCount: -1 }") },
      "a.yaml:5: spec.nodePools[0].nodeCount: is too small (in a)",
    ],
    [
      "a pool with a misspelt name",
      { "a.yaml": heir("spec: { nodePools: [{ name: job, nodeCount: 1 }] }") },
      "a.yaml:3: spec.nodePools[0].size: is required (in a)",
    ],
    [
      "a removal of a misspelt field",
      { "a.yaml": heir("spec: { hA: null }") },
      "a.yaml:3: spec.hA: is not a known field (in a)",
    ],
    [
      "a deletion of nothing",
      { "a.yaml": heir("spec: { nodePools: [{ name: job, $patch: delete }] }") },
      "a.yaml:3: spec.nodePools[0].$patch: deletes something that is not inherited",
    ],
    ["an unknown patch", { "a.yaml": heir("spec: { $patch: remove }") }, "a.yaml:3: spec.$patch: cannot be that here"],
    [
      "another kind",
      { "a.yaml": heir("kind: Gvc") },
      "a.yaml:3: kind: is Gvc, but base.yaml is of the kind DigitalOceanCluster",
    ],
    [
      "a missing base",
      { "a.yaml": heir("", "[base.yaml, gone.yaml]") },
      "a.yaml:1: extends[1]: gone.yaml cannot be read",
    ],
    [
      "a base that is no path",
      { "a.yaml": heir("", "[base.yaml, { a: 1 }]") },
      "a.yaml:1: extends[1]: must be a path, or a list of paths",
    ],
    [
      "a base of two documents",
      { "a.yaml": heir(), "base.yaml": `${DOKS}---\n${DOKS.replace("staging", "b")}` },
      "base.yaml:11: a base holds one document, and this is a second",
    ],
    [
      "a cycle",
      { "a.yaml": heir(), "base.yaml": "extends: b.yaml", "b.yaml": "\nextends: base.yaml" },
      "b.yaml:2: extends: makes a cycle: base.yaml extends b.yaml extends base.yaml",
    ],
    [
      "a cycle that no resource is in",
      { "base.yaml": "extends: b.yaml", "b.yaml": "extends: base.yaml" },
      "b.yaml:1: extends: makes a cycle: base.yaml extends b.yaml extends base.yaml",
    ],
    [
      "a resource that extends itself",
      { "base.yaml": heir() },
      "base.yaml:1: extends: makes a cycle: base.yaml extends base.yaml",
    ],
  ])("tells %s once, where it is", ([, files, expected]) => {
    expect(readAll({ "base.yaml": BASE, ...files }).told).toEqual([expected]);
  });

  it("does not merge a pool that one file lists twice", () => {
    const twice = "spec: { nodePools: [{ name: web, nodeCount: 3 }, { name: web, size: g, nodeCount: 4 }] }";
    expect(readAll({ "base.yaml": BASE, "a.yaml": heir(twice) }).told).toEqual([
      expect.stringMatching(/^a.yaml:3: spec.nodePools\[1\].name/),
    ]);
  });

  it("has the API refuse extends", () => {
    expect(readRequestBody(Buffer.from(`${DOKS}extends: base.yaml`))).toEqual({
      problems: [
        {
          line: 10,
          field: "extends",
          message: expect.stringContaining("only the CLI"),
          remedy: expect.stringContaining("slipway validate"),
        },
      ],
    });
  });
});

it("keeps apart the objects of add-ons that are on one line", () => {
  const addOn = (name: string) => ({
    apiVersion: "slipway/v1",
    kind: "AddOn",
    metadata: { name },
    spec: { cluster: "doks/a", manifests: [name] },
  });
  const { resources } = readAll({ "all.json": JSON.stringify([addOn("a"), addOn("b")]) });
  expect(resources.map(({ resource }) => resource.spec.manifests)).toEqual([["a"], ["b"]]);
});
