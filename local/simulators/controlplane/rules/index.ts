import * as z from "zod";
import { restorePlanted, withoutPlanted } from "../planted.ts";
import type { CplnWorld } from "../state.ts";
import type { Fields, ObjectKind } from "../wire.ts";
import { anyObject, anyOf, fields, flag, linksWithin, parse, text } from "./common.ts";
import { gvcSpec } from "./gvc.ts";
import { mk8sSpec, VERSIONS } from "./mk8s.ts";
import { SECRET_DATA } from "./secret.ts";

const MAX_TAGS = 50;

const tags = z
  .record(text, z.union([z.string(), z.number(), flag.transform(String), z.null()]))
  .transform((given) => Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)))
  .refine((kept) => Object.keys(kept).length <= MAX_TAGS, `must have at most ${MAX_TAGS} keys`);

function object(required: Record<string, z.ZodType>, optional: Record<string, z.ZodType>): z.ZodType<Fields> {
  return fields(
    { name: text.regex(/^[a-z][-a-z0-9]{0,62}[a-z0-9]$/), tags: tags.prefault({}), ...required },
    { description: z.string().trim().max(250), ...optional },
  );
}

const RULES: Record<ObjectKind, (org: string) => z.ZodType<Fields>> = {
  mk8s: (org) => object({ spec: mk8sSpec(linksWithin(org)) }, {}),
  gvc: (org) => object({}, { spec: gvcSpec(linksWithin(org)) }),
  location: () => object({ provider: text }, { region: text, spec: anyOf({ enabled: flag }) }),
  secret: () => object({ type: z.enum(Object.keys(SECRET_DATA)) }, { data: z.unknown() }),
  serviceaccount: () => object({}, { keys: z.array(anyObject) }),
};

/** Built on first use, since links tie a rule to its org. */
const built = new Map<string, z.ZodType<Fields>>();

/** The writable fields of an object as the server would store them. Throws the server's refusal otherwise. */
export function validated({ org, state }: CplnWorld, kind: ObjectKind, body: Fields): Fields {
  const rule = built.get(`${org.name}/${kind}`) ?? RULES[kind](org.name);
  built.set(`${org.name}/${kind}`, rule);
  const planted = org.planted.filter((field) => field.kind === kind).map(({ path }) => path);

  // It judges the fields that it knows before it refuses those that it does not, but a secret's data only after that.
  if (kind === "mk8s")
    parse(z.object({ spec: z.object({ version: z.enum([...VERSIONS, ...state.newVersions]) }) }), body);
  const known = parse(rule, planted.reduce<unknown>(withoutPlanted, body));
  const data = SECRET_DATA[String(body.type)];
  const result: Fields = { ...known, ...(data && parse(z.object({ data }), body)) };
  result.description ||= result.name;

  for (const path of planted) restorePlanted(result, body, path);
  // A copy, so that what is stored shares nothing with the request in the log.
  return structuredClone(result);
}
