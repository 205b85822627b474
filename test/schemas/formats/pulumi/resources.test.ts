import { describe, expect, it } from "vitest";
import { read, resourceIn } from "../reading.ts";
import { CLUSTER, GVC, K0S, problemsOf, program, specIn, warningsOf } from "./programs.ts";

const POOL = `  jobs:
    type: digitalocean:KubernetesNodePool
    properties: { clusterId: "@{main.id}", size: c-2, nodeCount: 1 }
`;
const VPC = "  net: { type: digitalocean:Vpc, properties: { region: ams3 } }\n";
const more = (text: string) => text.replace("resources:\n", "");

describe("a resource", () => {
  it.for(["cpln:Gvc", "cpln:index:Gvc", "cpln:index/gvc:Gvc"])("may have the type %s", (token) => {
    expect(resourceIn(GVC.replace("cpln:Gvc", token)).kind).toBe("Gvc");
  });

  it("that Slipway does not manage is skipped by name, and its inputs can be used", () => {
    const text = `${CLUSTER.replace("fra1", "@{net.region}")}${VPC}  old: { type: cpln:Gvc, get: { id: a } }`;
    expect(specIn(text).region).toBe("ams3");
    expect(warningsOf(text)).toEqual([
      expect.stringContaining("9: is skipped: Slipway does not manage digitalocean:Vpc"),
      expect.stringContaining("10: is skipped: it only reads"),
    ]);
  });

  it.for([
    [`${CLUSTER}      vpcUuid: @{net.id}\n${VPC}`, "9: needs the id of net"],
    [CLUSTER.replace("Cluster", "Clustr"), '3: is not a known type. Did you mean "digitalocean:KubernetesCluster"?'],
    [CLUSTER.replace("nodePool", "nodepool"), '8: is not a known field. Did you mean "nodePool"?'],
    [`${CLUSTER}      autoUpgrad: true`, '9: is not a known field. Did you mean "autoUpgrade"?'],
    [`${CLUSTER}    options: { protetc: true }`, '9: is not a resource option. Did you mean "protect"?'],
    [`${CLUSTER}    options: { dependsOn: [net] }\n${VPC}`, "9: is not a resource"],
    [`resources:\n${POOL}`, '4: refers to "main", which is no resource'],
    [`resources:\n${POOL.replace("@{main.id}", "abc")}`, "4: names no cluster of this program"],
    [CLUSTER + POOL.replace("c-2", "C 2"), "11: is not a DigitalOcean slug"],
    [`${GVC}      otelTracing: {}\n      lightstepTracing: {}`, "6: cannot be used together with lightstepTracing"],
    [`${GVC}      sidecar: { envoy: "{" }`, "6: must be a mapping"],
    [`${CLUSTER.replace("name: shop", "")}    options: { import: abc }`, "2: is imported, and has no name"],
    [GVC.replace("Gvc", "Mk8s"), "4: does not say where the cluster runs"],
  ])("is refused at the line that is wrong (%#)", ([text, words]) => {
    expect(problemsOf(text!)).toEqual([expect.stringContaining(words!)]);
  });

  it("depends on what it refers to, also through a variable or a pool", () => {
    const secret = "  key: { type: cpln:Secret, properties: { name: login, opaque: { payload: x } } }\n";
    const gvc = `${more(GVC)}      env: { KEY: "@{link}" }\n    options: { dependsOn: ["@{jobs}"] }\n`;
    const { resources } = read(program(`${CLUSTER}${POOL}${secret}${gvc}variables: { link: "@{key.secretLink}" }`));
    expect(resources.map(({ resource }) => resource.dependsOn)).toEqual([
      undefined,
      undefined,
      ["cpln-secret/login", "doks/shop"],
    ]);
    expect(resources.map(({ resource }) => resource.spec).slice(1)).toEqual([
      { type: "opaque", data: { payload: "x" } },
      { env: [{ name: "KEY", value: "cpln://secret/login" }] },
    ]);
  });
});

describe("a provider", () => {
  const provider = (name: string, rest: string) => `  other: { type: "pulumi:providers:${name}", ${rest} }\n`;
  const CHOSEN = '    options: { provider: "@{other}" }\n';

  it("of k0s sets the cluster's options", () => {
    const text = K0S + CHOSEN + provider("k0s", "properties: { noDrain: true, concurrency: 0 }");
    expect(specIn(text).options).toMatchObject({ drain: { enabled: false }, concurrency: { limit: 1000 } });
  });

  it("may be the default, or come from config", () => {
    expect(specIn(GVC + provider("cpln", "defaultProvider: true, properties: { org: acme }")).org).toBe("acme");
    expect(specIn(`${GVC}config: { cpln:org: acme }`).org).toBe("acme");
  });

  it("with a token of its own means a credential of its name", () => {
    const text = CLUSTER + CHOSEN + provider("digitalocean", 'properties: { token: "@{unset}" }');
    expect(specIn(text).credential).toBe("other");
    expect(warningsOf(text)).toEqual([expect.stringContaining("credential set digitalocean --name other")]);
  });
});

describe("a DigitalOcean cluster", () => {
  it("warns of a pool with no name, which would not be the one that Pulumi made", () => {
    expect(warningsOf(CLUSTER + POOL)).toEqual([expect.stringContaining("9: has no name, so it is called jobs")]);
  });

  it("takes its region and its maintenance day in any letter case", () => {
    const text = `${CLUSTER.replace("fra1", "FRA1")}      maintenancePolicy: { day: Sunday }`;
    expect(specIn(text)).toMatchObject({ region: "fra1", maintenancePolicy: { day: "sunday" } });
  });

  it("takes its pools in, wherever they stand, and keeps 04:00 a time and its name as it is", () => {
    const text = `resources:\n${POOL}${more(CLUSTER).replace("shop", "Shop_EU")}      maintenancePolicy: { startTime: 04:00 }`;
    expect(resourceIn(program(text))).toMatchObject({
      metadata: { name: "shop-eu" },
      spec: {
        name: "Shop_EU",
        maintenancePolicy: { startTime: "04:00" },
        nodePools: [{ name: "web" }, { name: "jobs" }],
      },
    });
  });
});

describe("a k0s cluster", () => {
  it("is not taken for a k0sctl file by its apiVersion, and needs no metadata", () => {
    const text = `${K0S}      apiVersion: k0sctl.k0sproject.io/v1beta1\n      kind: Cluster`;
    expect(resourceIn(text).metadata.name).toBe("edge");
  });

  it("has its modes read as written, and its key left unopened", () => {
    const text = `${K0S}            key: { fn::readFile: id }\n          files: [{ src: a, dst: /a, perm: 0644 }]`;
    expect(specIn(text, { file: "infra/Pulumi.yaml" }).hosts[0]).toMatchObject({
      ssh: { keyPath: "infra/id" },
      files: [{ perm: "0644" }],
    });
  });

  it("has WinRM's certificates and keys left unopened too", () => {
    const files = "caCert: { fn::readFile: ca }, cert: { fn::readFile: me }, key: { fn::readFile: id }";
    const winRM = `{ address: 127.0.0.1, useHTTPS: true, ${files}, bastion: { address: gate, key: { fn::readFile: b } } }`;
    expect(
      specIn(`${K0S.replace("single", "controller")}        - { role: worker, winRM: ${winRM} }`).hosts[1].winRM,
    ).toMatchObject({
      caCertPath: "ca",
      certPath: "me",
      keyPath: "id",
      bastion: { keyPath: "b" },
    });
  });
});

describe("Control Plane's resources", () => {
  const mk8s = (fields: string) => specIn(`${GVC.replace("Gvc", "Mk8s")}      version: 1.34.2\n${fields}`);

  it("have a provider's fields under their wire names", () => {
    const hetzner =
      "region: a, networkId: 7, tokenSecretLink: key, floatingIpSelector: { a: b }, autoscaler: { expanders: [random] }";
    expect(mk8s(`      hetznerProvider: { ${hetzner} }`).provider.hetzner).toMatchObject({
      networkId: "7",
      floatingIPSelector: { a: "b" },
      autoscaler: { expander: ["random"] },
    });
  });

  it("have add-ons that are on when they are there", () => {
    const { addOns } = mk8s(`      genericProvider: { location: here }
      addOns:
        dashboard: true
        sysbox: false
        awsEcr: { roleArn: role }
        byok:
          location: home
          config:
            istio: { ingressGateway: { replicas: 2 } }
            monitoring:
              remoteWrites: [{ enableHttp2: true, basicAuth: { usernameFile: f }, httpHeaders: { xKey: v } }]`);
    const remoteWrite = [
      { enable_http2: true, basic_auth: { username_file: "f" }, http_headers: { xKey: { values: ["v"] } } },
    ];
    expect(addOns).toEqual({
      dashboard: {},
      awsECR: { roleArn: "role" },
      byok: { location: "home", config: { istio: { ingressgateway: { replicas: 2 } }, monitoring: { remoteWrite } } },
    });
  });
});
