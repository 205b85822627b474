import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, rule, saying } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { fileSchema, matching, secretRefSchema } from "../fields.ts";

const line = z.string().refine((text) => !/[\n\r\0]/.test(text), saying("has a line break", "Keep it on one line."));

export const environmentSchema = z.record(
  matching(/^[A-Za-z_]\w*$/, "is not a variable's name", "Use letters, digits and underscores."),
  z.union([line, secretRefSchema]),
);
export type Environment = z.infer<typeof environmentSchema>;

const commands = z.array(z.string().min(1)).optional();
const hook = closed({ before: commands, after: commands }).optional();

export const hooksSchema = closed({
  connect: closed({ after: commands }).optional(),
  apply: hook,
  install: hook,
  upgrade: hook,
  reset: hook,
  backup: hook,
});
export type Hooks = z.infer<typeof hooksSchema>;

// Without the zero, 644 would be octal to some tools and decimal to others.
const modeSchema = matching(
  /^0o?[0-7]{3,4}$/,
  "is not a file mode",
  'Write it in octal with a leading zero, like "0644".',
);
const ownerSchema = matching(/^\w[\w.-]*$/, "is not a name or a number", "Use letters, digits, dots and hyphens.");
const placeSchema = line.min(1);

export const hostFileSchema = closed({
  name: placeSchema.optional(),
  /** A URL, which the host downloads. Or a local file, folder or glob, which the CLI turns into uploads. */
  src: fileSchema.optional(),
  data: z.union([z.string(), secretRefSchema]).optional(),
  dst: placeSchema.optional(),
  dstDir: placeSchema.optional(),
  perm: modeSchema.optional(),
  dirPerm: modeSchema.optional(),
  user: ownerSchema.optional(),
  group: ownerSchema.optional(),
}).check(rule(checkFile));
export type HostFile = z.infer<typeof hostFileSchema>;

export function isUrl(src: unknown): src is string {
  return typeof src === "string" && src.includes("://");
}

function checkFile(file: unknown): FieldProblem[] {
  if (!isRecord(file)) return [];
  const { name, src, data, dst, dstDir } = file;
  const problem = (message: string, remedy: string, ...path: string[]): FieldProblem[] => [{ path, message, remedy }];
  if ((src === undefined) === (data === undefined))
    return problem("does not say what it holds", "Give either src or data.");
  if (isUrl(src) && !/^https?:\/\/[^\s@/]+\/\S+$/.test(src)) {
    return problem("is not a plain HTTP URL", "Give an https:// URL with no password in it.", "src");
  }
  const hasName = typeof src === "string" || name !== undefined;
  if (dst === undefined && !isUrl(src) && !(dstDir && hasName)) {
    return problem("does not say where it goes", `Give dst, or dstDir${hasName ? "" : " and name"}.`);
  }
  return [];
}
