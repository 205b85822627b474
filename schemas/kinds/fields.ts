import * as z from "zod";
import { LIMITS } from "../api/limits.ts";
import { closed, saying } from "../values/check.ts";

export function matching(pattern: RegExp, message: string, remedy: string): z.ZodString {
  const schema = z.string().refine((text) => pattern.test(text), saying(message, remedy));
  // For JSON Schema, whose patterns cannot ignore case.
  return pattern.ignoreCase ? schema : schema.register(z.globalRegistry, { pattern: pattern.source });
}

export const flag = z.boolean().optional();

export function like(format: z.ZodType, what: string, example: string): z.ZodString {
  const fits = (text: string): boolean => format.safeParse(text).success;
  return z.string().refine(fits, saying(`is not ${what}`, `Write it like ${example}.`));
}

/** A mapping that may be left out. */
export function section<Shape extends z.ZodRawShape>(description: string, shape: Shape) {
  return closed(shape).optional().describe(description);
}

/** A mapping whose fields take their defaults if it is left out. */
export function settings<Shape extends z.ZodRawShape>(description: string, shape: Shape) {
  const mapping = closed(shape);
  return mapping.prefault({} as z.input<typeof mapping>).describe(description);
}

export const taintEffectSchema = z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]);

/** The name of a resource, a secret or a credential. */
export const nameSchema = matching(
  /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/,
  "is not a valid name",
  "Use up to 63 lower-case letters, digits and hyphens, with no hyphen at either end.",
);

/** In seconds. A kubeconfig is renewed at half its life, by a sweep. */
export const kubeconfigLifeSchema = z
  .int()
  .max(2 ** 31 - 1)
  .refine(
    (seconds) => seconds === 0 || seconds >= 3600,
    saying("is too short to be renewed in time", "Use 3600 or more, or 0 for a week."),
  )
  .optional()
  .describe("A kubeconfig's life: at least 3600, and a week by default. It is renewed at half of that.");

export const sha256Schema = matching(/^[0-9a-f]{64}$/, "is not a SHA-256 digest", "Use 64 lower-case hex digits.");

/** What is printed in place of a secret. */
export const MASK = "(hidden)";

export const secretTextSchema = z
  .string()
  .min(1)
  .refine(
    (text) => new TextEncoder().encode(text).length <= LIMITS.secretBytes,
    saying("is too long for a secret", `Keep it under ${LIMITS.secretBytes} bytes.`),
  )
  .refine(
    (text) => text.trim() !== MASK,
    saying(
      `is "${MASK}", which is Slipway's own mask and not a value`,
      "Give the secret itself, or name a stored one.",
    ),
  );

export const secretRefSchema = closed(
  { secretRef: nameSchema.describe("The name of a secret that was stored with: slipway secret set NAME") },
  { message: "is a mapping, and not { secretRef: NAME }", remedy: "If it is text, put it in quotes." },
);
export type SecretRef = z.infer<typeof secretRefSchema>;

/** The value itself, which the service moves to the secret store on arrival, or the name of a stored one. */
export const secretSchema = z.union([secretTextSchema, secretRefSchema]);
export type Secret = z.infer<typeof secretSchema>;

export const uploadRefSchema = closed({
  upload: sha256Schema.describe("The digest of a file that the service holds. The CLI writes it in place of a path."),
});

/** A path on the author's machine, which the CLI replaces with the digest of the file that it uploads. */
export const fileSchema = z.union([z.string().min(1), uploadRefSchema]);
