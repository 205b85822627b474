import * as z from "zod";
import { closed, saying } from "../../values/check.ts";
import type { Starter } from "../definition.ts";
import { matching } from "../fields.ts";
import { commonShape, defaultsTo, group, keyedBy, lazily, link, oneOf, text } from "./fields.ts";
import { controlPlaneKind, linkedRefs, refOfLink } from "./kind.ts";
import { fieldsIn, type LinkKind, withTraits } from "./traits.ts";

const linkSet = (kind: LinkKind) => withTraits({ list: "set" }, z.array(link(kind))).optional();

function placementSchema() {
  const term = closed({
    op: defaultsTo("=", z.enum(["=", "!=", "<", "<=", ">", ">=", "~", "=~", "contains", "exists", "!exists"])),
    tag: text.optional(),
    property: text.optional(),
    rel: text.optional(),
    value: withTraits({ stored: String }, z.union([z.string(), z.number(), z.boolean()])).optional(),
  }).refine(
    ({ tag, property, rel }) => [tag, property, rel].filter(Boolean).length === 1,
    saying("does not say what it tests", "Give exactly one of: tag, property, rel."),
  );
  const query = closed({
    context: z.record(z.string(), z.unknown()).optional(),
    fetch: defaultsTo("items", z.enum(["items", "links"])),
    spec: closed({
      match: defaultsTo("all", z.enum(["all", "any", "none"])),
      terms: z.array(term).optional(),
      sort: closed({ by: text, order: defaultsTo("asc", z.enum(["asc", "desc"])) }).optional(),
    }),
  });
  const option = closed({
    locationLink: link("location"),
    routingTier: z.int().min(0).optional(),
    latencyOffsetMs: z.int().optional(),
    latencyToleranceMs: z.int().min(0).optional(),
  });
  return closed({
    locationLinks: linkSet("location").describe("Locations, as names or links, such as aws-eu-central-1."),
    locationQuery: query.optional().describe("Chooses locations by their tags or properties."),
    locationOptions: keyedBy("locationLink", option).optional().describe("How traffic is routed to each location."),
  });
}

function tracingSchema() {
  const toTwoDecimals = (value: unknown): number => Math.round(Number(value) * 100) / 100;
  const percentage = withTraits({ stored: toTwoDecimals }, z.number().min(0).max(100));
  const tracing = closed({
    sampling: percentage.describe("The percentage of requests to trace."),
    customTags: z.record(z.string(), closed({ literal: closed({ value: text.max(50) }) })).optional(),
    provider: oneOf({
      lightstep: closed({ endpoint: text, credentials: link("secret").optional() }),
      otel: closed({ endpoint: text }),
      controlplane: closed({}),
    }),
  });
  return withTraits({ derived: ["lightstep"] }, tracing);
}

function loadBalancerSchema() {
  return closed({
    dedicated: defaultsTo(false, z.boolean()).describe("Gives the GVC a load balancer of its own in each location."),
    trustedProxies: defaultsTo(0, z.int().min(0).max(2)),
    multiZone: group({ enabled: defaultsTo(false, z.boolean()) }),
    redirect: group({ class: group({ status5xx: text.optional(), status401: text.optional() }) }),
    ipSet: link("ipset").optional(),
  });
}

/** Envoy's own configuration passes through. Control Plane checks it. */
function envoySchema() {
  const items = z.array(z.record(z.string(), z.unknown())).optional();
  const recoveryPolicy = defaultsTo("retain", z.enum(["retain", "recycle"]));
  return closed({
    accessLog: items,
    clusters: items,
    http: items,
    network: items,
    excludedExternalAuth: items,
    excludedRateLimit: items,
    volumes: z.array(closed({ uri: text, path: text, recoveryPolicy })).optional(),
  });
}

const specSchema = lazily(() => {
  const variable = closed({
    name: matching(
      /^(?!CPLN_|K_(SERVICE|CONFIGURATION|REVISION)$)[\w.-]{1,120}$/,
      "is not a name that a variable may have",
      "Use up to 120 letters, digits, dots, hyphens and underscores, and no name that starts with CPLN_ or is Knative's.",
    ).describe("The variable's name."),
    value: defaultsTo("", z.string().max(4096)).describe(
      "Its value, or cpln://secret/NAME. Nothing is substituted in it.",
    ),
  });
  const namingFormat = withTraits(
    // Control Plane fills it in on creation only, and "default" is an older name.
    { kept: true, stored: (format) => (format === "default" ? "legacy" : format) },
    z.enum(["org", "legacy", "default"]),
  );
  return closed({
    ...commonShape,
    staticPlacement: defaultsTo({}, placementSchema()).describe("Where the workloads run."),
    pullSecretLinks: linkSet("secret").describe(
      "The secrets with which images are pulled from private registries, as names or links.",
    ),
    env: keyedBy("name", variable).optional().describe("Variables that the workloads can inherit."),
    loadBalancer: defaultsTo({}, loadBalancerSchema()).describe("The load balancer in front of the workloads."),
    tracing: tracingSchema().optional().describe("Where traces go."),
    sidecar: group({ envoy: defaultsTo({}, envoySchema()) }).describe(
      "Envoy's own configuration. It is compared exactly, so write it as cpln gvc get shows it.",
    ),
    endpointNamingFormat: namingFormat
      .optional()
      .describe("How the workloads' host names are formed. Without it, that stays as it is."),
    domain: text.optional().describe("Deprecated by Control Plane, in favour of its domain kind."),
    keda: group({
      enabled: defaultsTo(false, z.boolean()),
      identityLink: link("identity").optional(),
      secrets: linkSet("secret"),
    }).describe("Scaling workloads with KEDA."),
    aliasWorkloadLink: link("workload")
      .optional()
      .describe("The workload that the GVC's alias leads to. It is set once that workload exists."),
  });
});

type GvcSpec = z.infer<ReturnType<typeof specSchema>>;

/** A variable's value or an Envoy volume can name a secret too. */
function links(spec: GvcSpec): string[] {
  const inText = [...fieldsIn(specSchema(), spec)].flatMap(({ path, value }) => {
    const name = ["env", "sidecar"].includes(String(path[0]))
      ? /^cpln:\/\/secret\/([a-z0-9-]+)/.exec(String(value))?.[1]
      : undefined;
    return (name && refOfLink("secret", name)) ?? [];
  });
  return [...linkedRefs(specSchema(), spec), ...inText];
}

const starter: Starter = {
  summary: "A Control Plane GVC, which holds workloads. Deploy those with cpln.",
  spec: () => `
  staticPlacement:
    # Where the workloads run: Control Plane's locations, or your own.
    locationLinks: [aws-eu-central-1]
  # Variables that the workloads can inherit.
  # env:
  #   - { name: REGION, value: eu }
  # loadBalancer: { dedicated: true }`,
};

export const gvc = controlPlaneKind("gvc", specSchema, { title: "GVC", starter, links });
