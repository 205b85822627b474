import { describe, expect, it } from "vitest";
import { readFiles } from "../../../schemas/formats/index.ts";
import { checkResource, hideSecrets } from "../../../schemas/kinds/resource.ts";
import { formatPath } from "../../../schemas/values/path.ts";
import { aGvc, anMk8s, aSecret, generic } from "../../support/controlplane.ts";

const read = (text: string) => readFiles([{ bytes: Buffer.from(text) }], { env: { HOME: "/home" } });
const told = (problems) => problems.map(({ line, field, message }) => [line, field, message].filter(Boolean).join(" "));

describe("a cpln manifest", () => {
  it("is read without what the server adds, and with nothing substituted", () => {
    const { resources, problems } = read(`
kind: gvc
name: shop
id: 7
version: 3
description: The shop
tags: { slipway/owner: "a:b", team: web }
links: [{ rel: self, href: /org/acme/gvc/shop }]
spec:
  env: [{ name: DIR, value: "\${HOME}" }, { name: RATIO, value: 1.10 }]
  tracing: { sampling: 5, lightstep: { endpoint: "a.example.com:443" } }
---
{ kind: list, items: [{ kind: secret, name: token, type: opaque, data: { payload: hunter2 } }, { kind: location, name: home, provider: byok }] }
`);
    expect(problems).toEqual([]);
    expect(
      resources.map(({ resource }) => [resource.kind, resource.metadata.name, hideSecrets(resource).spec]),
    ).toEqual([
      [
        "Gvc",
        "shop",
        {
          description: "The shop",
          tags: { team: "web" },
          env: [
            { name: "DIR", value: "${HOME}" },
            { name: "RATIO", value: "1.10" },
          ],
          tracing: { sampling: 5, provider: { lightstep: { endpoint: "a.example.com:443" } } },
        },
      ],
      ["ControlPlaneSecret", "token", { type: "opaque", data: { payload: "(hidden)" } }],
      ["ControlPlaneLocation", "home", { provider: "byok" }],
    ]);
  });

  it("of another kind is named and skipped, but a slip is refused", () => {
    const { resources, warnings, problems } = read("kind: workload\nname: api\n---\nkind: gcv\nname: shop\n");
    expect([resources, told(warnings)]).toEqual([
      [],
      ["1 the workload api is skipped: Slipway does not manage that kind"],
    ]);
    expect(problems).toMatchObject([{ line: 4, remedy: 'Did you mean "gvc"?' }]);
  });

  it("has its problems told in its own terms", () => {
    const { problems } = read(
      "kind: mk8s\nname: 1st\nspec:\n  version: 1.34.2\n  provider: {}\n  addOns: { dashboard: true }\n",
    );
    expect(told(problems)).toEqual([
      "2 name is not a valid Control Plane name",
      "5 spec.provider is empty",
      "6 spec.addOns.dashboard must be a mapping",
    ]);
  });
});

it("refuses a cycle among files once, at a line", () => {
  const documents = [aGvc({}, { name: "aa", dependsOn: ["gvc/bb"] }), aGvc({}, { name: "bb", dependsOn: ["gvc/aa"] })];
  expect(told(read(JSON.stringify(documents)).problems)).toEqual([
    expect.stringContaining("gvc/aa needs gvc/bb needs gvc/aa"),
  ]);
});

const hetzner = { region: "fsn1", networkId: "1", tokenSecretLink: "token" };

it.each([
  [anMk8s({ provider: { ...generic().provider, hetzner } }), "provider has more than one choice: generic, hetzner"],
  [
    anMk8s({ provider: { hetzner: { ...hetzner, tokenSecretLink: "//location/x" } } }),
    "provider.hetzner.tokenSecretLink names no secret",
  ],
  [
    anMk8s({ provider: { hetzner: { ...hetzner, nodePools: [{ name: "a", serverType: "cpx31", minSize: 2 }] } } }),
    "provider.hetzner.nodePools[0].minSize is above maxSize",
  ],
  [
    anMk8s({
      provider: {
        hetzner: {
          ...hetzner,
          nodePools: [{ name: "a", serverType: "cpx31" }],
          dedicatedServerNodePools: [{ name: "a" }],
        },
      },
    }),
    "provider.hetzner.dedicatedServerNodePools[0].name is also the name of one of the nodePools",
  ],
  [anMk8s({ kubeconfigExpireSeconds: 7200 }), "kubeconfigExpireSeconds needs kubeconfigServiceAccount"],
  [aGvc({ loadBalancer: { ipSet: "" } }), "loadBalancer.ipSet names no ipset"],
  [aGvc({ env: [{ name: "A" }, { name: "A" }] }), "env[1].name repeats that of item 0"],
  [
    aGvc({ tracing: { sampling: 1, provider: { otel: { endpoint: "a:1" }, controlplane: {} } } }),
    "tracing.provider has more than one choice: otel, controlplane",
  ],
  [aSecret({ type: "userpass", data: { username: "web" } }), "data.password is required"],
  [aSecret({ data: { payload: "x", paylod: "y" } }), "data.paylod is not a known field"],
])("refuses a Control Plane spec that cannot be meant (%#)", (document, expected) => {
  const { problems } = checkResource(document);
  expect(problems.map(({ path, message }) => `${formatPath(path.slice(1))} ${message}`)).toEqual([expected]);
});
