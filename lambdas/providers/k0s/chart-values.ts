import { MASK, type Secret } from "../../../schemas/kinds/fields.ts";
import { chartValuesIn } from "../../../schemas/kinds/k0s/config.ts";
import { withValueAt } from "../../../schemas/values/path.ts";
import type { ObserveContext } from "../../engine/provider.ts";

// A host notes a chart's values as text, and so does k0s's own config. They are therefore compared by their content,
// whatever name the secret store has for it, or none in a spec that was stored before they were secrets.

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
