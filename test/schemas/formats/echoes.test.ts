import { describe, expect, it } from "vitest";
import { readRequestBody } from "../../../schemas/formats/index.ts";
import { hideSecrets, secretsOf } from "../../../schemas/kinds/resource.ts";
import { formatPath, withValueAt } from "../../../schemas/values/path.ts";
import { DOKS, K0SCTL, read, resourceIn } from "./reading.ts";

const secret = (type: string, data: string) =>
  `apiVersion: slipway/v1\nkind: ControlPlaneSecret\nmetadata: { name: login }\nspec:\n  type: ${type}\n  data: ${data}\n`;
const LONG = "k ".repeat(450_000).trim();

describe("a problem", () => {
  it.for([
    `${K0SCTL}      key: {hunter2}\n`,
    `${K0SCTL}      key: {hunter2: x}\n`,
    `${K0SCTL}      key: {hunter2,hunter2}\n`,
    `${K0SCTL}    environment:\n      TOKEN: {hunter2}\n`,
    secret("dictionary", "{hunter2}"),
    secret("docker", '{"auths": {"hunter2": {}}}'),
    secret("opaque", "{ payload: {hunter2} }"),
  ])("does not quote a secret that YAML took for a mapping (%#)", (text) => {
    const { problems } = read(text);
    expect(problems).toContainEqual(expect.objectContaining({ remedy: expect.stringContaining("quotes") }));
    expect(JSON.stringify(problems)).not.toContain("hunter2");
  });

  it.for([
    `${DOKS}  ? ${LONG}\n  : 1\n`,
    `${DOKS}  ? ${LONG.replaceAll(" ", "k")}\n  : 1\n`,
    `${DOKS}  maintenancePolicy: { day: ${LONG} }\n`,
    `kind: workload\nname: ${LONG}\n`,
    `resources: { a: { type: "a:${LONG}" } }\n`,
    `${K0SCTL}      user: $${LONG.replaceAll(" ", "k")}\n`,
  ])("quotes only a part of a long key or value (%#)", (text) => {
    const { problems, warnings } = read(text);
    expect([...problems, ...warnings]).not.toEqual([]);
    expect(JSON.stringify([problems, warnings]).length).toBeLessThan(2000);
  });
});

it.for([
  `${K0SCTL}      key: a\n      passphrase: b\n  manifests: [c]\n  k0s: { config: { spec: { storage: { kine: { dataSource: d } } } } }`,
  secret("dictionary", "{ TOKEN: a }"),
  secret("docker", "a"),
  secret("userpass", "{ username: a, password: b }"),
])("the mask that validate prints is refused in every secret field, in files and by the API (%#)", (text) => {
  const resource = resourceIn(text);
  const masked = secretsOf(hideSecrets(resource));
  expect(masked).not.toEqual([]);
  for (const { path, value } of masked) {
    const body = JSON.stringify(withValueAt(resource, path, value));
    const problems = [{ field: formatPath(path), message: expect.stringContaining("Slipway's own mask") }];
    expect([read(body), readRequestBody(Buffer.from(body))]).toMatchObject([{ problems }, { problems }]);
  }
});
