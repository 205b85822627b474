import { MASK, type Secret, secretSchema } from "../../../schemas/kinds/fields.ts";
import type { K0sSpec } from "../../../schemas/kinds/k0s/cluster.ts";
import { chartValuesIn, configSecretFields, KINE_SOURCE } from "../../../schemas/kinds/k0s/config.ts";
import type { Environment } from "../../../schemas/kinds/k0s/host-extras.ts";
import { type Path, valueAt, withValueAt } from "../../../schemas/values/path.ts";
import { sha256 } from "../../engine/ids.ts";
import type { ObserveContext } from "../../engine/provider.ts";
import { INLINE_PREFIX } from "../../engine/secrets.ts";
import { hasDynamicConfig, NODE_CONFIG } from "./plan/settings.ts";

export async function revealConfig(context: ObserveContext, config: unknown): Promise<unknown> {
  let revealed = withValuesAsText(config, await revealChartValues(context, config));
  for (const field of configSecretFields(config)) {
    revealed = withValueAt(revealed, field, await context.reveal(secretSchema.parse(valueAt(config, field))));
  }
  return revealed;
}

export function revealVariables(
  { reveal }: ObserveContext,
  environment: Environment = {},
): Promise<[string, string][]> {
  return Promise.all(
    Object.entries(environment).map(async ([name, value]): Promise<[string, string]> => [name, await reveal(value)]),
  );
}

/** k0s finds no file in SQLite without a path, in memory, or at a relative `file:` URI. */
const SQLITE_FILE = /^sqlite:\/\/(?!file:(?!\/)|(:memory:)?(\?|$))/;

/** As k0s judges it: SQLite, and NATS that kine runs itself, serve one controller. */
const EMBEDDED = /^(sqlite:|nats:(?!.*[?&]noEmbed\b))/;

export type Database = "sqlite-file" | "embedded" | "shared";

/** What kine would use. Its data source is a secret, so a plan cannot look. */
export async function databaseOf({ reveal }: ObserveContext, { k0s }: K0sSpec): Promise<Database> {
  const given = valueAt(k0s.config, KINE_SOURCE);
  const source = given ? await reveal(secretSchema.parse(given)) : undefined;
  if (source === undefined || SQLITE_FILE.test(source)) return "sqlite-file";
  return EMBEDDED.test(source) ? "embedded" : "shared";
}

// These digests change when a named secret gets a new value. They are kept on hosts alone, which have the values
// anyway.

/** Of the secrets that k0s reads when it starts. */
export function secretsDigest(
  context: ObserveContext,
  { config, environment = {} }: { config?: unknown; environment?: Environment | undefined },
  cluster: K0sSpec | undefined,
): Promise<string | undefined> {
  const isDynamic = cluster !== undefined && hasDynamicConfig(cluster);
  return digestOfValues(context, [
    ...secretsIn(config, (field) => !isDynamic || isNodeConfig(field)),
    ...Object.values(environment).filter((value) => typeof value !== "string"),
  ]);
}

/** Of the secrets that are applied to the cluster. */
export function manifestSecretsDigest(context: ObserveContext, cluster: K0sSpec): Promise<string | undefined> {
  // Values that came inline cannot change under their name.
  const named = chartValuesIn(hasDynamicConfig(cluster) && cluster.k0s.config)
    .map(({ given }) => given)
    .filter((given) => typeof given !== "string" && !given.secretRef.startsWith(INLINE_PREFIX));
  return digestOfValues(context, [
    ...named,
    ...secretsIn(cluster.k0s.config, (field) => hasDynamicConfig(cluster) && !isNodeConfig(field)),
    ...(cluster.manifests ?? []).flatMap((manifest) => secretSchema.safeParse(manifest).data ?? []),
  ]);
}

function isNodeConfig(field: Path): boolean {
  return NODE_CONFIG.some((section) => section.every((key, depth) => field[depth] === key));
}

function secretsIn(config: unknown, counts: (field: Path) => boolean): Secret[] {
  return configSecretFields(config)
    .filter(counts)
    .map((field) => secretSchema.parse(valueAt(config, field)));
}

async function digestOfValues({ reveal }: ObserveContext, secrets: Secret[]): Promise<string | undefined> {
  const values = await Promise.all(secrets.map(reveal));
  return values.length > 0 ? sha256(JSON.stringify(values.sort())) : undefined;
}

// A host stores a chart's values as text, while a spec has a secret reference or, if it is an older one, text. So
// values are compared by content.

/** A chart's values, as the spec has them and as k0s gets them. */
export interface ChartValues {
  chart: unknown;
  given: Secret;
  text: string;
}

export function revealChartValues({ reveal }: ObserveContext, config: unknown): Promise<ChartValues[]> {
  return Promise.all(
    chartValuesIn(config).map(async ({ chart, given }) => ({ chart, given, text: await reveal(given) })),
  );
}

/** `known` must be of this config. */
export function withValuesAsText<T>(config: T, known: ChartValues[]): T {
  return chartValuesIn(config).reduce((rest, { field }, index) => withValueAt(rest, field, known[index]?.text), config);
}

/** A host's config, fit for a plan: values that the spec has too are as it gives them, and any others are masked. */
export function withValuesAsGiven<T>(config: T, known: ChartValues[]): T {
  return chartValuesIn(config).reduce((rest, { field, chart, given }) => {
    const same = known.find((values) => values.chart === chart && values.text === given);
    return withValueAt(rest, field, same?.given ?? MASK);
  }, config);
}
