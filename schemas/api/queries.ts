import * as z from "zod";
import { nameSchema } from "../kinds/fields.ts";
import { closed } from "../values/check.ts";

const credential = nameSchema.optional();

const versionsInput = closed({ credential, prefix: z.string().max(64).optional(), org: nameSchema.optional() });
const versionsOutput = z.object({
  /** Newest first. */
  versions: z.array(z.string()),
  /** The newest that is no pre-release. */
  latest: z.string().optional(),
});

/** Without a name, everything of the kind that the credential can see. */
const importInput = closed({ credential, name: z.string().min(1).max(255).optional(), org: nameSchema.optional() });
const importOutput = z.object({
  items: z.array(z.object({ resource: z.looseObject({}), outputs: z.record(z.string(), z.unknown()) })),
  warnings: z.array(z.string()),
});

const joinInput = closed({
  /** The name of a managed cluster. */
  resource: nameSchema,
  pool: z.string().min(1).max(63),
  format: z.enum(["script", "cloud-init"]).optional(),
  ipAddress: z.ipv4().optional(),
});
const joinOutput = z.object({ script: z.string() });

const schemas = {
  join: { input: joinInput, output: joinOutput },
  versions: { input: versionsInput, output: versionsOutput },
  import: { input: importInput, output: importOutput },
};

export type QueryName = keyof typeof schemas;
export type QueryInput<Name extends QueryName> = z.infer<(typeof schemas)[Name]["input"]>;
export type QueryOutput<Name extends QueryName> = z.infer<(typeof schemas)[Name]["output"]>;

/** Questions to a provider that are not convergence. They change nothing, and are answered at once. */
export const QUERIES = schemas as {
  [Name in QueryName]: { input: z.ZodType<QueryInput<Name>>; output: z.ZodType<QueryOutput<Name>> };
};
