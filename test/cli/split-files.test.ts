import { describe, expect, it } from "vitest";
import { readFiles } from "../../schemas/formats/index.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { DOKS, K0SCTL, read } from "../schemas/formats/reading.ts";
import { runCli } from "../support/cli.ts";
import { folderWith } from "./fixtures.ts";

const config = (spec: string) => `apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec: ${spec}\n`;
const CONFIG = config("{ api: { port: 7443 } }");
const NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata: { name: shop }\n";
const OTHER = `${K0SCTL.replace("192.0.2.1", "192.0.2.2")}metadata: { name: other }\n`;
const wrapperOf = (file: string) =>
  `apiVersion: slipway/v1\nkind: K0sCluster\nmetadata: { name: edge }\nspecFrom: ${file}\n`;

/** `unlisted` is a k0sctl file that only a `specFrom` finds. */
function readAll(files: Record<string, string>, env = {}) {
  const inputs = Object.entries(files).map(([file, text]) => ({ file, bytes: Buffer.from(text) }));
  const readFile = (path: string) => Buffer.from(path === "unlisted" ? K0SCTL : files[path]!);
  const { resources, problems } = readFiles(inputs, { env, readFile });
  return {
    specs: resources.map(({ resource }) => resource.spec),
    problems: problems.map(({ file, line, message }) => `${file}:${line} ${message}`),
  };
}

describe("a ClusterConfig in a file of its own", () => {
  it("is merged into the k0sctl cluster, from a folder or from several files", async (test) => {
    const cwd = folderWith(test, { "k0sctl.yaml": K0SCTL, "more/k0s.yaml": CONFIG });
    for (const files of ["-f .", "-f k0sctl.yaml -f more/k0s.yaml"]) {
      const { code, stdout } = await runCli(`validate ${files} -o json`.split(" "), { cwd });
      expect([code, stdout]).toEqual([0, expect.stringContaining('"port": 7443')]);
    }
  });

  it("comes after the Cluster's own config, and otherwise in the order of the files", () => {
    const { specs } = readAll({
      before: config("{ a: before, b: before }"),
      cluster: `${K0SCTL}  k0s: { config: { spec: { a: own } } }\n---\n${config("{ b: within, c: within }")}`,
      after: config("{ c: after, d: after }"),
    });
    expect(specs).toMatchObject([{ k0s: { config: { spec: { a: "own", b: "before", c: "within", d: "after" } } } }]);
  });

  it("is read by k0sctl's rules", () => {
    const text = config(`{ api: { port: $\{PORT} }, telemetry: { enabled: no } }`);
    const { specs } = readAll({ K0SCTL, text }, { PORT: "1" });
    expect(valueAt(specs, [0, "k0s", "config", "spec"])).toEqual({ api: { port: 1 }, telemetry: { enabled: false } });
  });

  it.for<[string, Record<string, string>]>([
    ["a specFrom", { wrapper: wrapperOf("unlisted"), CONFIG }],
    ["a specFrom and its file", { CONFIG, K0SCTL, wrapper: wrapperOf("K0SCTL") }],
    ["a resource of another kind", { K0SCTL, CONFIG, DOKS }],
  ])("finds its cluster beside %s", ([, files]) => {
    const { specs, problems } = readAll(files);
    expect([problems, valueAt(specs, [0, "k0s", "config", "spec"])]).toEqual([[], { api: { port: 7443 } }]);
  });
});

it("names the kind that k0s's apiVersion needs", () => {
  const { problems } = read(CONFIG.replace("kind: ClusterConfig", "kind:"));
  expect(problems).toMatchObject([{ remedy: expect.stringContaining('"kind: ClusterConfig"') }]);
});

it("takes manifests from files of their own, and keeps a Secret as text", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "token" } };
  const { specs } = readAll({ NAMESPACE, K0SCTL, both: `${JSON.stringify(secret)}\n---\n${CONFIG}` });
  expect(specs).toMatchObject([
    { manifests: [{ kind: "Namespace" }, JSON.stringify(secret)], k0s: { config: { spec: { api: { port: 7443 } } } } },
  ]);
});

it.for<[string, Record<string, string>]>([
  ["CONFIG:1 this ClusterConfig belongs to a k0sctl cluster, and none is given with it", { CONFIG, DOKS }],
  ["NAMESPACE:1 this manifest belongs to a k0sctl cluster, and none is given with it", { NAMESPACE }],
  ["CONFIG:1 this ClusterConfig could be meant for any of K0SCTL, OTHER", { K0SCTL, OTHER, CONFIG }],
  [
    "CONFIG:1 this ClusterConfig could be meant for any of OTHER, unlisted",
    { OTHER, w: wrapperOf("unlisted"), CONFIG },
  ],
  ["NAMESPACE:1 this manifest could be meant for any of K0SCTL, DOKS", { K0SCTL, DOKS, NAMESPACE }],
  ["wrong:3 must be a number", { K0SCTL, wrong: config("{ api: { port: high } }") }],
  ["broken:5 the line is indented with a tab", { K0SCTL, broken: `${CONFIG}---\n\ta: 1` }],
  ["kubeconfig:1 this document is not a Slipway resource", { K0SCTL, kubeconfig: "apiVersion: v1\nkind: Config" }],
  [
    "tool:1 this document is not a Slipway resource",
    { K0SCTL, tool: "{ apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, metadata: { name: a } }" },
  ],
  [
    "quoting:1 this file mentions k0sctl's apiVersion, but has no k0sctl Cluster",
    { K0SCTL, quoting: `${NAMESPACE}note: "apiVersion: k0sctl.k0sproject.io/v1beta1"` },
  ],
])("refuses: %s", ([problem, files]) => {
  expect(readAll(files).problems).toEqual([problem]);
});
