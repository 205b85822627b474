import { describe, expect, it } from "vitest";
import { valueAt } from "../../../schemas/values/path.ts";
import { K0SCTL, read, resourceIn } from "./reading.ts";

const CONFIG = ["spec", "k0s", "config", "spec"];
const clusterConfig = (spec: string) => `apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec: ${spec}\n`;

describe("a ClusterConfig document", () => {
  const given = { api: { externalAddress: "lb.example", sans: ["a"] } };
  const fileWith = (k0s: string) => `${K0SCTL}  k0s: ${k0s}\n---\n${clusterConfig(JSON.stringify(given))}`;

  it.for([
    "",
    "{ config: }",
    '{ config: "" }',
    "{ config: {} }",
    "{ config: [] }",
    "{ config: { spec: } }",
    '{ config: { spec: { api: "" } } }',
    "{ config: { spec: { api: { externalAddress: ~, sans: ~ } } } }",
    '{ config: { spec: { api: { externalAddress: "", sans: [] } } } }',
    "{ config: { spec: { api: { sans: {} } } } }",
    "{ config: { spec: { api: { sans: [a] } } } }",
  ])("fills in k0s: %s", (k0s) => {
    expect(valueAt(resourceIn(fileWith(k0s)), CONFIG)).toEqual(given);
    expect(read(fileWith(k0s)).warnings).toEqual([]);
  });

  it("gives way to a value that is set, even false or 0, and says so", () => {
    const set = "{ telemetry: { enabled: false }, api: { port: 0 } }";
    const file = `${K0SCTL}  k0s: { config: { spec: ${set} } }\n---\n${clusterConfig("{ telemetry: { enabled: true }, api: { port: 1 } }")}`;
    expect(valueAt(resourceIn(file), CONFIG)).toEqual({ telemetry: { enabled: false }, api: { port: 0 } });
    expect(read(file).warnings).toMatchObject([
      { line: 12, field: "spec.telemetry.enabled", message: "is not used, because in.yaml:8 sets it first" },
      { line: 12, field: "spec.api.port" },
    ]);
  });
});
