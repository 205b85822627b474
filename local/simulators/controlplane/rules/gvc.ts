import * as z from "zod";
import {
  anyObject,
  anyOf,
  count,
  deduplicated,
  exactlyOneOf,
  fields,
  flag,
  isUnique,
  type LinkRule,
  query,
  sortedSet,
  text,
  toggle,
} from "./common.ts";

const RESERVED_VARIABLE = /^(CPLN_.*|K_SERVICE|K_CONFIGURATION|K_REVISION)$/;

const env = z
  .array(
    fields(
      { name: text.max(120).refine((name) => !RESERVED_VARIABLE.test(name), "is reserved") },
      { value: z.string().max(4096) },
    ),
  )
  .refine((variables) => isUnique(variables.map(({ name }) => name)), "contains a duplicate name")
  .transform((variables) => variables.sort((one, other) => (one.name < other.name ? -1 : 1)));

const switchedOff = z.strictObject({ enabled: flag.default(false) });

/** What is inside these lists is Envoy's business, and is kept as sent. */
const envoyList = z.array(anyObject);
const envoy = anyOf({
  accessLog: envoyList,
  clusters: envoyList,
  http: envoyList,
  network: z.array(z.unknown()),
  volumes: envoyList,
  excludedExternalAuth: envoyList,
  excludedRateLimit: envoyList,
});

function tracing(link: LinkRule) {
  const lightstep = fields({ endpoint: text }, { credentials: link("secret") });
  return fields(
    {
      sampling: z
        .number()
        .min(0)
        .max(100)
        .transform((percent) => Math.round(percent * 100) / 100),
    },
    {
      customTags: z.record(text, z.strictObject({ literal: z.strictObject({ value: text.max(50) }) })),
      provider: exactlyOneOf({ lightstep, otel: z.strictObject({ endpoint: text }), controlplane: toggle }),
      lightstep,
    },
  ).transform(({ lightstep: old, ...rest }) => {
    // The old field mirrors the provider, and stands in for it only where there is none.
    const lightstep = rest.provider ? rest.provider.lightstep : old;
    return lightstep ? { ...rest, provider: { lightstep }, lightstep: { ...lightstep } } : rest;
  });
}

export function gvcSpec(link: LinkRule) {
  const secrets = sortedSet(z.array(link("secret")));
  const locationOption = fields(
    { locationLink: link("location") },
    { routingTier: count, latencyOffsetMs: z.number(), latencyToleranceMs: z.number().min(0) },
  );
  return anyOf({
    staticPlacement: anyOf({
      locationLinks: sortedSet(z.array(link("location"))),
      locationQuery: query.transform((given) => ({ ...given, kind: "location" })),
      locationOptions: deduplicated(z.array(locationOption), ({ locationLink }) => locationLink),
    }),
    pullSecretLinks: secrets,
    env,
    loadBalancer: fields(
      { trustedProxies: count.max(2).default(0) },
      {
        dedicated: flag,
        multiZone: switchedOff,
        redirect: anyOf({ class: anyOf({ status5xx: text, status401: text }) }),
        ipSet: link("ipset"),
      },
    ),
    tracing: tracing(link),
    sidecar: anyOf({ envoy }),
    endpointNamingFormat: z.enum(["org", "legacy", "default"]),
    domain: text,
    keda: fields(switchedOff.shape, { identityLink: link("identity"), secrets }),
    aliasWorkloadLink: link("workload"),
  });
}
