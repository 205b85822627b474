import { describe, expect, it } from "vitest";
import { example, given } from "../../../support/controlplane.ts";
import { startWorld } from "../../../support/world.ts";
import { cplnInputs, MODELS } from "./models.ts";
import { inPulumi, translate } from "./program.ts";

const same = (value: unknown, field: string) => [value, { [field]: value }];
const inSpec = (value: unknown, spec: object) => [value, { spec }];
const link = (rest: string) => `/org/acme/${rest}`;

/** Each field's value in a program, and what Control Plane must then hold. */
const COMMON = {
  name: same("shop", "name"),
  description: same("The shop", "description"),
  tags: [{ team: "web", tier: 1 }, { tags: { team: "web", tier: "1" } }],
};

const GVC = {
  ...COMMON,
  domain: inSpec("shop.example.com", { domain: "shop.example.com" }),
  endpointNamingFormat: inSpec("org", { endpointNamingFormat: "org" }),
  env: inSpec({ MODE: "live" }, { env: [{ name: "MODE", value: "live" }] }),
  locations: inSpec(["aws-eu-central-1"], { staticPlacement: { locationLinks: [link("location/aws-eu-central-1")] } }),
  pullSecrets: inSpec(["registry"], { pullSecretLinks: [link("secret/registry")] }),
  loadBalancer: inSpec(
    { dedicated: true, trustedProxies: 1 },
    { loadBalancer: { dedicated: true, trustedProxies: 1 } },
  ),
  sidecar: inSpec({ envoy: '{"http":[{"name":"filter"}]}' }, { sidecar: { envoy: { http: [{ name: "filter" }] } } }),
};

const tracer = (own: object, provider: object) =>
  inSpec(
    { sampling: 12.5, customTags: { team: "web" }, ...own },
    { tracing: { sampling: 12.5, customTags: { team: { literal: { value: "web" } } }, provider } },
  );
const endpoint = "traces.example.com:443";
const TRACERS = {
  controlplaneTracing: tracer({}, { controlplane: {} }),
  otelTracing: tracer({ endpoint }, { otel: { endpoint } }),
  lightstepTracing: tracer(
    { endpoint, credentials: "//secret/token" },
    { lightstep: { endpoint, credentials: link("secret/token") } },
  ),
};

const MK8S = {
  ...COMMON,
  version: inSpec("1.34.2", { version: "1.34.2" }),
  firewalls: inSpec([{ sourceCidr: "203.0.113.0/24" }], { firewall: [{ sourceCIDR: "203.0.113.0/24" }] }),
  addOns: inSpec(
    { headlamp: true, metrics: { apiServer: true }, nvidia: { taintGpuNodes: true } },
    { addOns: { headlamp: {}, metrics: { apiserver: true }, nvidia: { taintGPUNodes: true } } },
  ),
};

const SECRETS = {
  registry: { type: "docker", data: '{"auths":{}}' },
  "gcp-key": { type: "gcp", data: '{"type":"service_account"}' },
  "triton-key": { type: "keypair", data: { secretKey: "x" } },
};

async function worldWithSecrets(...names: string[]) {
  const world = await startWorld();
  for (const name of names)
    world.controlPlane.put("secret", { name, ...(SECRETS[name] ?? { type: "opaque", data: { payload: "x" } }) });
  return world;
}

describe.runIf(MODELS)("the Control Plane models", () => {
  const isProvider = (input: string) => input.endsWith("Provider");
  const mk8sInputs = MODELS ? cplnInputs("mk8s") : [];

  it("have no input that this test leaves out", () => {
    expect(cplnInputs("gvc").sort()).toEqual(Object.keys({ ...GVC, ...TRACERS }).sort());
    expect(mk8sInputs.filter((input) => !isProvider(input)).sort()).toEqual(Object.keys(MK8S).sort());
  });

  it.for(Object.keys(TRACERS))("reach Control Plane with every input of a GVC, and %s", async (name) => {
    const world = await worldWithSecrets("registry", "token");
    const fields = { ...GVC, [name]: TRACERS[name] };
    await given(world, translate({ gvc: ["cpln:Gvc", inPulumi(fields)] })[0]);
    for (const [, held] of Object.values(fields))
      expect(world.controlPlane.get("gvc", "shop")).toMatchObject(held as object);
  });

  it.for(mk8sInputs.filter(isProvider))("reach Control Plane with every input of a cluster, and %s", async (input) => {
    const name = input.replace("Provider", "").toLowerCase();
    // The examples use only names that Pulumi shares with the wire.
    const provider = example(`mk8s/${name}`).spec.provider[name];
    provider.nodePools[0].zones?.sort();
    const secret = /Link":"([\w-]+)"/.exec(JSON.stringify(provider))?.[1];
    const world = await worldWithSecrets(...(secret ? [secret] : []));
    await given(world, translate({ cluster: ["cpln:Mk8s", { ...inPulumi(MK8S), [input]: provider }] })[0]);

    const live = world.controlPlane.get("mk8s", "shop");
    for (const [, held] of Object.values(MK8S)) expect(live).toMatchObject(held as object);
    expect(JSON.parse(JSON.stringify(live.spec.provider[name]).replaceAll(link("secret/"), ""))).toMatchObject(
      provider,
    );
  });
});
