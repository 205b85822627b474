import { describe, expect, it } from "vitest";
import { formatPath, parsePath, valueAt } from "../../../schemas/values/path.ts";
import { DOKS, K0SCTL, problemsIn, read, resourceIn } from "./reading.ts";

const configOf = (yaml: string, env = {}): unknown =>
  valueAt(resourceIn(`${K0SCTL}  k0s:\n    config: ${yaml}\n`, { env }), ["spec", "k0s", "config"]);

describe("the envelope", () => {
  it("may have a lower-case kind and no name", () => {
    expect(resourceIn(K0SCTL.replace("Cluster", "cluster"))).toMatchObject({
      apiVersion: "slipway/v1",
      kind: "K0sCluster",
      metadata: { name: "k0s-cluster" },
    });
  });

  it("keeps a name that is no DNS label, and the user, for the kubeconfig", () => {
    const text = `${K0SCTL}metadata:\n  name: My_Café.Lab\n  user: ops\n`;
    expect(resourceIn(text)).toMatchObject({
      metadata: { name: "my-cafe-lab" },
      spec: { kubeconfig: { cluster: "My_Café.Lab", user: "ops" } },
    });
    const location = read(text).resources[0]!.locate(parsePath("spec.kubeconfig.user"));
    expect(location).toEqual({ file: "in.yaml", line: 10, field: "metadata.user" });
  });

  it("keeps names apart that differ only in letters that a label cannot hold", () => {
    const given = ["東京", "大阪", `${"a".repeat(63)}1`, `${"a".repeat(63)}2`];
    const names = given.map((name) => resourceIn(`${K0SCTL}metadata: { name: ${name} }`).metadata.name);
    expect(new Set(names).size).toBe(given.length);
  });

  it("refuses unknown fields", () => {
    expect(problemsIn(`${K0SCTL}policy: {}\n`)).toEqual(["8 policy: is not a known field"]);
  });
});

describe("values", () => {
  it("are YAML 1.1 as Go reads it", () => {
    expect(configOf("{ mode: 0644, on: yes, at: 04:00, day: 2024-01-02, none: ~, empty: '' }")).toEqual({
      mode: 0o644,
      on: true,
      at: "04:00",
      day: "2024-01-02",
      none: null,
      empty: "",
    });
  });

  it("are the written text where Go takes a string", () => {
    const { spec } = resourceIn(`${K0SCTL}      user: 007\n    hostname: no\n    installFlags: [--v, 4, ~]\n`);
    expect(spec).toMatchObject({ hosts: [{ ssh: { user: "007" }, hostname: "no", installFlags: ["--v", "4"] }] });
  });

  it("mean the default when they are empty or zero", () => {
    const spelledOut = `${K0SCTL}      user: ""
      port: 0
      keyPath: null
      bastion:
    os: ""
    environment:
    localhost: { enabled: false }
  k0s: { version: null, config: {} }
  options:
    drain: { gracePeriod: 0, timeout: 0m0s, podSelector: "", skipWaitForDeleteTimeout: 0s }
    concurrency: { limit: 0, uploads: 0, workerDisruptionPercent: 0 }
    evictTaint: { taint: "", effect: "" }
`;
    expect(resourceIn(spelledOut)).toEqual(resourceIn(K0SCTL));
  });

  it("keep a false that is not the default", () => {
    const { spec } = resourceIn(`${K0SCTL}  options: { wait: { enabled: off } }`);
    expect(spec).toMatchObject({ options: { wait: { enabled: false } } });
  });

  it("are kept in options", () => {
    const options = { drain: { enabled: false, timeout: "10m0s" }, concurrency: { workerDisruptionPercent: 50 } };
    expect(resourceIn(`${K0SCTL}  options: ${JSON.stringify(options)}`).spec).toMatchObject({ options });
  });
});

describe("a host", () => {
  const hostIn = (text: string): unknown => valueAt(resourceIn(text), ["spec", "hosts", 0]);
  const withMode = (mode: string): string => `${K0SCTL}    files: [{ data: a, dst: /a, perm: ${mode} }]`;

  it("keeps its hooks, and an environment value that is empty", () => {
    const text = `${K0SCTL}    hooks: { apply: { before: [date] } }\n    environment: { A: "", B: , C: yes, D: 010 }`;
    expect(hostIn(text)).toMatchObject({
      hooks: { apply: { before: ["date"] } },
      environment: { A: "", B: "", C: "yes", D: "010" },
    });
  });

  it.for([
    ["0644", "0644"],
    ['"0644"', "0644"],
    ["420", "0644"],
    ["04755", "04755"],
  ] as const)("reads the mode %s as %s", ([written, mode]) => {
    const text = withMode(`${written}, dirPerm: ${written}`);
    expect(hostIn(text)).toMatchObject({ files: [{ perm: mode, dirPerm: mode }] });
  });

  it.for(["644", "755", '"644"', "0", "000", "0648", "-420"])("refuses the mode %s", (written) => {
    expect(problemsIn(withMode(written))).toEqual(["8 spec.hosts[0].files[0].perm: is not a file mode"]);
  });

  it("may give localhost as a bare boolean", () => {
    const local = (value: string): string => K0SCTL.replace(/ssh:.*/s, `localhost: ${value}`);
    expect(hostIn(local("true"))).toEqual(hostIn(local("{ enabled: true }")));
    expect(hostIn(`${K0SCTL}    localhost: false`)).toEqual(hostIn(K0SCTL));
  });

  it.for(["winRM", "winrm"])("may be reached by %s, where a port of 0 is none", (key) => {
    const worker = `  - role: worker\n    ${key}: { address: 192.0.2.2, port: 0, password: x, keyPath: "" }`;
    const host = valueAt(resourceIn(K0SCTL + worker), ["spec", "hosts", 1]);
    expect(valueAt(host, ["winRM"])).toEqual({ address: "192.0.2.2", user: "Administrator", password: "x" });
  });
});

describe("variables", () => {
  const env = { SET: "set", EMPTY: "" };

  it.for([
    ["$SET/${SET}x", "set/setx"],
    ["$UNSET$constructor", ""],
    ["$$SET $$$SET $ $_ $(id)", "$SET $set $ $_ $(id)"],
    ["${UNSET:-a b} ${EMPTY:-b} ${SET:-c} ${EMPTY:=d}", "a b b set d"],
    ["${UNSET-a}|${EMPTY-b}|${UNSET=c}", "a||c"],
    ["${SET:+a}|${UNSET+b}", "a|"],
    ["${UNSET:-$SET}", "set"],
  ])("%s becomes %s", ([written, value]) => {
    expect(configOf(`{ value: "${written}" }`, env)).toEqual({ value });
  });

  it("leave the line numbers as they are in the file", () => {
    const text = `${K0SCTL}      key: "$KEY"\n      prot: 22\n`;
    expect(problemsIn(text, { env: { KEY: "a\n        b\n        c" } })).toEqual([
      "9 spec.hosts[0].ssh.prot: is not a known field",
    ]);
  });

  it("are warned of when unset, without quoting what may be part of a password", () => {
    const { warnings } = read(`${K0SCTL}      user: $WHO\n      key: pa$sword\n# $IN_A_COMMENT\n`);
    expect(warnings).toMatchObject([
      { line: 8, message: "the variable WHO is not set, so it reads as empty" },
      { line: 9, message: "a variable inside a word is not set, so it reads as empty" },
    ]);
  });

  it("must be closed", () => {
    expect(problemsIn(`${K0SCTL}      user: \${WHO\n`)).toEqual(['8: a variable has no closing "}"']);
  });
});

describe("further documents", () => {
  const clusterConfig = (spec: string): string =>
    `---\napiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec: ${spec}\n`;

  it("are merged into the config if they are ClusterConfigs, and the first value stays", () => {
    const documents = clusterConfig("{ api: { port: 2, sans: [a] } }") + clusterConfig("{ api: { sans: [b] }, x: 1 }");
    expect(configOf(`{ spec: { api: { port: 1 } } }\n${documents}`)).toMatchObject({
      spec: { api: { port: 1, sans: ["a"] }, x: 1 },
    });
  });

  it("have their problems reported in their own terms", () => {
    const path = ["spec", "storage", "kine", "dataSource"];
    expect(problemsIn(K0SCTL + clusterConfig("{ storage: { kine: { dataSource: [a] } } }"))).toEqual([
      `11 ${formatPath(path)}: must be text`,
    ]);
  });

  it("are otherwise manifests, in order, and text if they hold a Secret", () => {
    const pod = { apiVersion: "v1", kind: "Pod", metadata: { annotations: { empty: "" } }, status: null };
    const secret = { apiVersion: "v1", kind: "Secret", stringData: { password: "hunter2" } };
    const list = { apiVersion: "v1", kind: "List", items: [pod, secret] };
    const [before, ...after] = [pod, secret, list, pod].map((document) => JSON.stringify(document));
    expect(valueAt(resourceIn([before, K0SCTL, ...after].join("\n---\n")), ["spec", "manifests"])).toEqual([
      pod,
      JSON.stringify(secret),
      JSON.stringify(list),
      pod,
    ]);
  });

  it("are refused if they are no manifests", () => {
    expect(problemsIn(`${K0SCTL}---\napiVersion: v1\nname: x\n---\n${K0SCTL}---\n${DOKS}`)).toEqual([
      "9: this document is not a Kubernetes manifest",
      "12: a k0sctl file holds one Cluster, and this one has another on line 1",
      "20: a Slipway resource cannot share a k0sctl file",
    ]);
  });
});
