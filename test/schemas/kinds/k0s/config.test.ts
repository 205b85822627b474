import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { type Config, configSchema, configSecretFields, EXTERNAL_ETCD } from "../../../../schemas/kinds/k0s/config.ts";
import { translateConfig } from "../../../../schemas/kinds/k0s/config-translation.ts";
import { check } from "../../../../schemas/values/check.ts";
import { formatPath, type Path, parsePath, valueAt, withValueAt } from "../../../../schemas/values/path.ts";
import { K0SCTL, problemsIn, resourceIn } from "../../formats/reading.ts";

const everyField = (): Config => parse(readFileSync(new URL("every-field.yaml", import.meta.url), "utf8"));
const fileWith = (spec: string): string => `${K0SCTL}  k0s: { config: { spec: ${spec} } }`;
const specOf = (spec: string): unknown => valueAt(resourceIn(fileWith(spec)), ["spec", "k0s", "config", "spec"]);
const ENVOY_IMAGE = parsePath("spec.network.nodeLocalLoadBalancing.envoyProxy.image");

function leavesOf(value: unknown, path: Path = []): Path[] {
  if (typeof value !== "object" || value === null) return [path];
  return Object.entries(value).flatMap(([key, child]) =>
    leavesOf(child, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

describe("the schema", () => {
  it("takes every field, and adds none", () => {
    expect(configSchema.parse(everyField())).toEqual(everyField());
    expect(configSchema.parse({ spec: { network: {} } })).toEqual({ spec: { network: {} } });
  });

  it("knows the type of every field but a worker profile's values", () => {
    const config = everyField();
    const untyped = leavesOf(config).filter((path) => check(configSchema, withValueAt(config, path, 0.5)).ok);
    expect(untyped.map(formatPath)).toEqual(["spec.workerProfiles[0].values.maxPods"]);
  });

  it("reads text as it was written, and leaves nulls and free-form parts alone", () => {
    const written = `{ api: { extraArgs: { v: 4, a: no }, sans: ~, newer: 1.30 }, images: { pause: { version: 3.10 } },
      storage: ~, workerProfiles: [{ name: 1, values: { maxPods: 9, none: ~ } }] }`;
    expect(specOf(written)).toEqual({
      api: { extraArgs: { v: "4", a: "no" }, sans: null, newer: 1.3 },
      images: { pause: { version: "3.10" } },
      storage: null,
      workerProfiles: [{ name: "1", values: { maxPods: 9, none: null } }],
    });
  });

  it.for([
    ["{ api: { port: high } }", "api.port: must be a number"],
    [
      "{ storage: { etcd: { externalCluster: { ca: a, caFile: /a } } } }",
      "storage.etcd.externalCluster.ca: cannot be used together with caFile",
    ],
  ] as const)("refuses %s", ([spec, problem]) => {
    expect(problemsIn(fileWith(spec))).toEqual([`8 spec.k0s.config.spec.${problem}`]);
  });
});

describe("the translation", () => {
  it("changes only what k0s would not take", () => {
    const changes = {
      "network.kubeProxy.nodePortAddresses": ["192.0.2.0/24", "198.51.100.0/24"],
      "network.kubeProxy.ipvs.excludeCIDRs": ["192.0.2.0/24"],
      "network.nodeLocalLoadBalancing.envoyProxy.image": { image: "example.com/envoy", version: "v1" },
      "storage.etcd.externalCluster": {
        endpoints: ["https://192.0.2.3:2379"],
        etcdPrefix: "edge",
        caFile: "/etc/k0s/etcd/ca.crt",
        clientCertFile: "/etc/k0s/etcd/client.crt",
        clientKeyFile: "/etc/k0s/etcd/client.key",
      },
      "images.calico.flexvolume": undefined,
      podSecurityPolicy: undefined,
    };
    const given = everyField();
    expect(translateConfig(given)).toEqual({
      config: Object.entries(changes).reduce(
        (config, [field, value]) => withValueAt(config, parsePath(`spec.${field}`), value),
        everyField(),
      ),
      files: [
        { path: "/etc/k0s/etcd/ca.crt", content: "the authority" },
        { path: "/etc/k0s/etcd/client.crt", content: "the certificate" },
        { path: "/etc/k0s/etcd/client.key", content: { secretRef: "etcd-key" } },
      ],
      warnings: [expect.stringContaining("flexvolume is left out"), expect.stringContaining("Policy is left out")],
    });
    expect(given).toEqual(everyField());
  });

  it("leaves k0s's own forms alone", () => {
    for (const config of [{}, { spec: null }, translateConfig(everyField()).config]) {
      expect(translateConfig(config)).toEqual({ config, files: [], warnings: [] });
    }
  });

  it.for([
    ["example.com:5000/envoy", { image: "example.com:5000/envoy" }],
    ["example.com:5000/envoy:v1@sha256:ab", { image: "example.com:5000/envoy", version: "v1@sha256:ab" }],
    ["envoy@sha256:ab", { image: "envoy", version: "latest@sha256:ab" }],
    ["", undefined],
  ] as const)("splits the image %j", ([reference, image]) => {
    expect(valueAt(translateConfig(withValueAt({}, ENVOY_IMAGE, reference)).config, ENVOY_IMAGE)).toEqual(image);
  });

  it("keeps a pod security policy for a release that enforces it", () => {
    expect(translateConfig(everyField(), "v1.24.4+k0s.0").config.spec).toHaveProperty("podSecurityPolicy");
    expect(translateConfig(everyField(), "1.25.0+k0s.0").config.spec).not.toHaveProperty("podSecurityPolicy");
  });
});

it("finds the secrets of a config, before and after its translation", () => {
  const dataSource = parsePath("spec.storage.kine.dataSource");
  const certificates = ["ca", "clientCert", "clientKey"].map((field) => [...EXTERNAL_ETCD, field]);
  expect(configSecretFields(everyField())).toEqual([dataSource, ...certificates]);
  expect(configSecretFields(translateConfig(everyField()).config)).toEqual([dataSource]);
  expect(configSecretFields(configSchema.parse(withValueAt({}, dataSource, "")))).toEqual([]);
});
