import { expect, it } from "vitest";
import { summariesOf } from "../../../support/api.ts";
import { aLocation, anMk8s, aSecret, generic, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";

const serving = (config: object) => anMk8s({ addOns: { byok: { location: "home", config } } });
const repos = ["123456789012.DKR.ECR.eu-west-1.amazonaws.com/", "123456789012.dkr.ecr.US-east-1.amazonaws.com/Web"];

it.each([
  ["a pool's name with capitals, dots and underscores", anMk8s(generic({ nodePools: [{ name: "GPU_pool.a" }] }))],
  ["memory in any case", serving({ actuator: { minMemory: "512mi", maxMemory: "1GI" }, redis: { storage: "900K" } })],
  [
    "an ECR host in any case",
    aSecret({ type: "ecr", data: { accessKey: "AKIAEXAMPLE", secretKey: "example", repos } }),
  ],
  ["an empty description", aSecret({ description: "" })],
  ["a blank description", anMk8s({ description: " " })],
])("takes %s, and sees no drift in it", async (_, document) => {
  const world = await startWorld();
  await given(world, aLocation());
  await given(world, document);
  expect(summariesOf(await world.api.preview(document))).toEqual([]);
});

it("passes Prometheus's numbers, flags, lists and maps on, and keeps the text among credentials secret", async () => {
  const world = await startWorld();
  await given(world, aLocation());
  await world.api.ok("PUT", "/v1/secrets/azure", { value: "marker-stored" });
  const target = (client_secret: unknown, key: string) => ({
    queue_config: { capacity: 2500, retry_on_http_429: true, min_backoff: "30ms" },
    write_relabel_configs: [{ source_labels: ["__name__"], action: "drop", modulus: 2 }],
    tls_config: { insecure_skip_verify: true },
    oauth2: {
      client_secret: "marker-inline",
      scopes: ["metrics.write"],
      tls_config: { key, insecure_skip_verify: false },
    },
    azuread: { oauth: { client_secret } },
  });
  for (const key of ["marker-first", "marker-second"]) {
    await given(world, serving({ monitoring: { remoteWrite: [target({ secretRef: "azure" }, key)] } }));
    const { remoteWrite } = world.controlPlane.get("mk8s", "edge")!.spec.addOns.byok.config.monitoring;
    expect(remoteWrite).toEqual([target("marker-stored", key)]);
  }
  const imported = JSON.stringify(await world.api.ok("POST", "/v1/queries/import/mk8s", {}));
  expect(imported + world.everythingButSecrets()).not.toContain("marker-");
});
