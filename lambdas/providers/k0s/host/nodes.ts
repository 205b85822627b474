import * as z from "zod";
import { parseJson } from "../../../../schemas/values/json.ts";

/** An annotation that lists the labels and taints which a Node has from its spec, so that Slipway removes no others. */
export const MANAGED = "slipway-managed";

export interface NodeFacts {
  isReady: boolean;
  isCordoned: boolean;
  labels: Map<string, string>;
  /** Values by `key:Effect`. */
  taints: Map<string, string>;
  managed: string[] | undefined;
}

const COLUMNS = [
  "metadata.name",
  'status.conditions[?(@.type=="Ready")].status',
  "spec.unschedulable",
  "metadata.labels",
  "spec.taints",
  `metadata.annotations.${MANAGED}`,
];

/** kubectl's output format: a line a node, which stays small for 1,000 of them. */
export const NODE_FACTS = `jsonpath={range .items[*]}${COLUMNS.map((column) => `{.${column}}`).join('{"\\t"}')}{"\\n"}{end}`;

const labelsSchema = z.record(z.string(), z.string()).catch({});
const taintsSchema = z
  .array(z.object({ key: z.string(), value: z.string().default(""), effect: z.string() }))
  .catch([]);

export function readNodes(lines: string): Map<string, NodeFacts> {
  const rows = lines.split("\n").filter(Boolean);
  return new Map(
    rows.map((row) => {
      const [name = "", ready, cordoned, labels = "", taints = "", managed = ""] = row.split("\t");
      const node = {
        isReady: ready === "True",
        isCordoned: cordoned === "true",
        labels: new Map(Object.entries(labelsSchema.parse(parseJson(labels)))),
        taints: new Map(
          taintsSchema.parse(parseJson(taints)).map(({ key, value, effect }) => [`${key}:${effect}`, value]),
        ),
        managed: z.array(z.string()).safeParse(parseJson(managed)).data,
      };
      return [name, node];
    }),
  );
}
