import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parsePath, valueAt } from "../../../../schemas/values/path.ts";
import { K0S } from "../../formats/pulumi/programs.ts";
import { K0SCTL, problemsIn, read, resourceIn } from "../../formats/reading.ts";

const FIELDS = readFileSync(new URL("text-fields.txt", import.meta.url), "utf8").match(/^\w.*/gm)!;
const CONFIG = ["spec", "k0s", "config"];

const FORMS: Record<string, (config: string) => string> = {
  "a k0sctl file": (config) => `${K0SCTL}  k0s: { config: ${config} }`,
  "Slipway's own form": (config) => `{ apiVersion: slipway/v1, kind: K0sCluster, metadata: { name: edge },
    spec: { hosts: [{ role: single, ssh: { address: 192.0.2.1 } }], k0s: { config: ${config} } } }`,
  "a Pulumi program": (config) => `${K0S}        k0s: { config: ${config} }`,
};

const configWith = (field: string, value: string) =>
  parsePath(field).reduceRight<string>((inner, key) => (key === 0 ? `[${inner}]` : `{ ${key}: ${inner} }`), value);

describe.for(Object.entries(FORMS))("in %s", ([, fileWith]) => {
  const readBack = (field: string, value: string) =>
    valueAt(resourceIn(fileWith(configWith(field, value))), [...CONFIG, ...parsePath(field)]);

  it("every field that k0s takes as text stays as it was written", () => {
    expect(FIELDS.filter((field) => readBack(field, "1.10") !== "1.10")).toEqual([]);
  });

  it.for(["010", "1e3", "no", "true", "0x1F", "1_000", "2024-01-02"])("a chart's version %s is text", (version) => {
    expect(readBack("spec.extensions.helm.charts[0].version", version)).toBe(version);
  });

  it("a chart's timeout is a duration, or a number of nanoseconds", () => {
    const timeouts = ["10m", "600000000000"].map((value) => readBack("spec.extensions.helm.charts[0].timeout", value));
    expect(timeouts).toEqual(["10m", 600_000_000_000]);
  });
});

it("takes none of k0s's fields for a misspelling of another", () => {
  const warnings = FIELDS.flatMap((field) => read(FORMS["a k0sctl file"]!(configWith(field, "a"))).warnings);
  expect(warnings).toEqual([]);
});

it("refuses a chart's values as a mapping, as k0s would", () => {
  const file = FORMS["a k0sctl file"]!(configWith("spec.extensions.helm.charts[0].values", "{ replicas: 2 }"));
  expect(problemsIn(file)).toEqual(["8 spec.k0s.config.spec.extensions.helm.charts[0].values: must be text"]);
  expect(read(file).problems[0]!.remedy).toContain("values: |");
});
