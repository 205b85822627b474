import { SECRET_TYPES } from "../../../kinds/controlplane/secret.ts";
import type { Kind } from "../../../kinds/registry.ts";
import {
  asText,
  changing,
  each,
  entriesOf,
  inSnakeCase,
  inTurn,
  listNode,
  moving,
  type NodeChange,
  type Reshape,
  resourceNode,
  without,
} from "../../reshape.ts";
import { isNull, mapNode, type Node, nodeAt, textNode, withNodeAt } from "../../tree.ts";
import { fromJson } from "../json.ts";
import { lacking, Untranslatable } from "../values.ts";
import type { ResourceType } from "./index.ts";

interface Outline {
  token: string;
  kind: Kind;
  /** As it is in a link. */
  wireKind: string;
  toSpec: Reshape;
}

function controlPlaneType({ wireKind, toSpec, ...outline }: Outline): ResourceType {
  const reshape = inTurn(without("name"), changing({ tags: each(asText) }), toSpec);
  return {
    ...outline,
    namePath: ["name"],
    translate: (properties, name) => resourceNode(outline.kind, name, reshape(properties), properties.origin),
    output(field, { name, origin }) {
      if (field === "name" || field === "id") return textNode(name(), origin);
      if (field === "selfLink") return textNode(`//${wireKind}/${name()}`, origin);
      return field === "secretLink" && wireKind === "secret" ? textNode(`cpln://secret/${name()}`, origin) : undefined;
    },
  };
}

/** The one of those fields that is set, if any, and the properties without all of them. */
function takeChoice(properties: Node, fields: string[]): { chosen?: [string, Node]; rest: Node } {
  const [chosen, other] = fields.flatMap((field): [string, Node][] => {
    const node = nodeAt(properties, [field]);
    return node && !isNull(node) ? [[field, node]] : [];
  });
  if (chosen && other) {
    throw new Untranslatable(other[1].origin, `cannot be used together with ${chosen[0]}`, "Keep only one of the two.");
  }
  return { ...(chosen && { chosen }), rest: without(...fields)(properties) };
}

export const customLocation = controlPlaneType({
  token: "cpln:CustomLocation",
  kind: "ControlPlaneLocation",
  wireKind: "location",
  toSpec: moving({ cloudProvider: "provider" }),
});

const SECRET_FIELDS = new Map(
  SECRET_TYPES.map((type) => [type.replace(/-(.)/, (_match, letter: string) => letter.toUpperCase()), type]),
);

export const secret = controlPlaneType({
  token: "cpln:Secret",
  kind: "ControlPlaneSecret",
  wireKind: "secret",
  toSpec(properties) {
    const fields = [...SECRET_FIELDS.keys()];
    const { chosen, rest } = takeChoice(properties, fields);
    if (!chosen) throw lacking(properties, fields, "holds no data", `Give one of: ${fields.join(", ")}.`);
    const [field, data] = chosen;
    const typed = withNodeAt(rest, ["type"], textNode(SECRET_FIELDS.get(field) ?? field, data.origin));
    return withNodeAt(typed, ["data"], data);
  },
});

const MOVED = {
  locations: "staticPlacement.locationLinks",
  locationQuery: "staticPlacement.locationQuery",
  locationOptions: "staticPlacement.locationOptions",
  pullSecrets: "pullSecretLinks",
};
const TRACING_FIELDS = ["lightstepTracing", "otelTracing", "controlplaneTracing"];

function toVariables(env: Node): Node {
  if (env.type !== "map") return env;
  const variables = entriesOf(env).map(([name, value]) =>
    mapNode(Object.entries({ name: textNode(name, value.origin), value }), value.origin),
  );
  return listNode(variables, env.origin);
}

/** Each of Pulumi's blocks holds both what all tracers share and what its own needs. */
function withTracing(properties: Node): Node {
  const { chosen, rest } = takeChoice(properties, TRACING_FIELDS);
  if (!chosen) return rest;
  const [field, block] = chosen;
  const { origin } = block;
  const shared = ["sampling", "customTags"];
  const provider = mapNode([[field.replace("Tracing", ""), without(...shared)(block)]], origin);
  const tracing = mapNode(
    [...entriesOf(block).filter(([key]) => shared.includes(key)), ["provider", provider]],
    origin,
  );
  const toTag = (value: Node): Node => withNodeAt(mapNode([], value.origin), ["literal", "value"], value);
  if (nodeAt(rest, ["tracing"])) return properties;
  return withNodeAt(rest, ["tracing"], changing({ customTags: each(toTag) })(tracing));
}

export const gvc = controlPlaneType({
  token: "cpln:Gvc",
  kind: "Gvc",
  wireKind: "gvc",
  toSpec: inTurn(
    changing({
      env: toVariables,
      locationOptions: each(moving({ name: "locationLink" })),
      loadBalancer: moving({ ipset: "ipSet" }),
      sidecar: changing({ envoy: fromJson }),
    }),
    moving(MOVED),
    withTracing,
  ),
});

const PROVIDER_FIELDS =
  "aws azure digitalOcean ephemeral gcp generic hetzner lambdalabs linode oblivus paperspace triton"
    .split(" ")
    .map((name) => `${name}Provider`);

const toOwnProvider = inTurn(
  moving({
    "autoscaler.expanders": "autoscaler.expander",
    deployRoleChains: "deployRoleChain",
    floatingIpSelector: "floatingIPSelector",
    reservedIps: "reservedIPs",
  }),
  changing({ nodePools: each(moving({ assignPublicIp: "assignPublicIP" })) }),
);

function withProvider(properties: Node): Node {
  const { chosen, rest } = takeChoice(properties, PROVIDER_FIELDS);
  if (!chosen || nodeAt(rest, ["provider"])) {
    const remedy = `Give one of: ${PROVIDER_FIELDS.join(", ")}.`;
    throw lacking(properties, PROVIDER_FIELDS, "does not say where the cluster runs", remedy);
  }
  const [field, provider] = chosen;
  return withNodeAt(rest, ["provider", field.replace("Provider", "").toLowerCase()], toOwnProvider(provider));
}

const inList = (value: Node): Node => listNode([value], value.origin);

/** Prometheus has its own names, and takes several values for a header. */
const toRemoteWrite = inTurn(
  changing({
    basicAuth: inSnakeCase,
    authorization: inSnakeCase,
    proxyConnectHeader: each(inList),
    httpHeaders: each((value) => mapNode([["values", inList(value)]], value.origin)),
  }),
  inSnakeCase,
);

const toByokConfig = changing({
  istio: moving({ ingressGateway: "ingressgateway" }),
  monitoring: inTurn(changing({ remoteWrites: each(toRemoteWrite) }), moving({ remoteWrites: "remoteWrite" })),
});

/** An add-on with no settings is true or false in Pulumi, and there or not on the wire. */
const toPresence: NodeChange = (flag) => {
  if (flag.type !== "scalar" || typeof flag.value !== "boolean") return flag;
  return flag.value ? mapNode([], flag.origin) : undefined;
};
const SWITCHES = ["dashboard", "headlamp", "awsWorkloadIdentity", "localPathStorage", "sysbox", "nodeLocalDns", "kata"];

const toOwnAddOns = inTurn(
  moving({
    awsEcr: "awsECR",
    awsEfs: "awsEFS",
    awsElb: "awsELB",
    azureAcr: "azureACR",
    "metrics.apiServer": "metrics.apiserver",
    "nvidia.taintGpuNodes": "nvidia.taintGPUNodes",
  }),
  changing({
    ...Object.fromEntries(SWITCHES.map((name) => [name, toPresence])),
    byok: changing({ config: toByokConfig }),
  }),
);

export const mk8s = controlPlaneType({
  token: "cpln:Mk8s",
  kind: "Mk8sCluster",
  wireKind: "mk8s",
  toSpec: inTurn(
    changing({ firewalls: each(moving({ sourceCidr: "sourceCIDR" })), addOns: toOwnAddOns }),
    moving({ firewalls: "firewall" }),
    withProvider,
  ),
});
