import * as z from "zod";
import { nameSchema } from "../kinds/fields.ts";
import { findKind, KIND_NAMES } from "../kinds/registry.ts";
import { refSchema } from "../kinds/resource.ts";
import { VENDOR_NAMES } from "../kinds/vendors.ts";
import { saying } from "../values/check.ts";
import { parseSelector } from "../values/selector.ts";
import { CLAIMS, fingerprintSchema } from "./bodies.ts";
import { rolloutIdSchema } from "./rollouts.ts";

// The parameters of the routes. Each schema reads the text of a path or a query.

/** Strict, because a dry run that is misread is a real one. */
const flag = z
  .enum(["true", "false"])
  .transform((text) => text === "true")
  .optional();

function commaList(item: z.ZodType<string, string>) {
  return z
    .string()
    .transform((text) => text.split(","))
    .pipe(z.array(item))
    .optional();
}

/** By its full or its short name. */
export const kind = z.string().transform(findKind).pipe(z.enum(KIND_NAMES));
export const kindFilter = z
  .preprocess((text) => text || undefined, kind.optional())
  .optional()
  .describe("Only this kind.");
export const ref = { kind, name: nameSchema };
export const credential = { provider: z.enum(VENDOR_NAMES), name: nameSchema };

export const cursor = z.string().optional().describe("The `next` of the previous page.");
export const dryRun = flag.describe("`true` makes a preview, which changes nothing.");
export const orphan = flag.describe("`true` forgets the resource, and only takes the ownership mark off it.");
export const fingerprint = fingerprintSchema
  .optional()
  .describe("A preview's. The change then does what that showed, or fails.");
export const since = z.iso
  .datetime({ offset: true, error: "is not a time like 2026-03-01T14:30:00Z" })
  .optional()
  .describe("Only what happened from this time on.");
export const historyQuery = {
  since,
  selector: z
    .string()
    .max(2000)
    .refine(parseSelector, saying("is not a label selector", "Write it like env=prod,tier!=edge."))
    .optional()
    .describe("Only resources whose labels matched this at the time."),
  onlyAccess: flag.describe("`true` leaves operations out."),
};
export const heldPools = commaList(z.string()).describe("Only these pools, with commas between.");
const overrideRollout = commaList(rolloutIdSchema).describe("The rollouts to go ahead of, with commas between.");

const now = flag.describe("`true` does not wait for a window. It needs a reason, and is recorded.");

export const applyQuery = {
  now,
  claim: z
    .enum(CLAIMS)
    .optional()
    .describe("`adopt` takes on what exists without an ownership mark, and `take-over` what has another's."),
  set: nameSchema.optional().describe("Makes it a member of this set. Without one, it stays in the set that it is in."),
  overrideRollout,
  with: commaList(refSchema).describe(
    "Resources that it needs and that are about to be applied too. A preview does not warn of those.",
  ),
};

/** In a deletion's `with`, stands for a list that is too long for a URL. */
export const IN_BODY = "body";

export const deletionQuery = {
  now,
  overrideRollout,
  with: commaList(z.union([refSchema, z.literal(IN_BODY)])).describe(
    "Resources that use it and are about to be deleted too, or to stop, with commas between. It waits for them. `body` says that they are in the body, as a JSON list.",
  ),
  set: nameSchema
    .optional()
    .describe(
      "Prunes it from this set: refuses unless it is a member, and waits for the set's open changes to succeed.",
    ),
};
