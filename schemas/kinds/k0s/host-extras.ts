import * as z from "zod";
import type { FieldProblem } from "../../api/problem.ts";
import { closed, rule, saying } from "../../values/check.ts";
import { isRecord } from "../../values/path.ts";
import { fileSchema, matching, secretRefSchema, section } from "../fields.ts";

const line = z.string().refine((text) => !/[\n\r\0]/.test(text), saying("has a line break", "Keep it on one line."));

export const environmentSchema = z.record(
  matching(/^[A-Za-z_]\w*$/, "is not a variable's name", "Use letters, digits and underscores."),
  z.union([line, secretRefSchema]),
);
export type Environment = z.infer<typeof environmentSchema>;

const commands = z.array(z.string().min(1)).optional();
const before = commands.describe("Commands to run first. The first that fails stops the change.");
const after = commands.describe("Commands to run afterwards. The first that fails stops the change.");
const hook = closed({ before, after }).optional();

export const hooksSchema = closed({
  connect: section("Runs on every host, at the start of a change.", { after }),
  apply: hook.describe("Runs on every host, around a change."),
  install: hook.describe("Runs around this host's install."),
  upgrade: hook.describe("Runs around this host's upgrade."),
  reset: hook.describe("Runs around this host's wipe."),
  backup: hook.describe("Runs around a backup, on the controller that it comes from."),
});

// Without the zero, 644 would be octal to some tools and decimal to others.
const modeSchema = matching(
  /^0o?[0-7]{3,4}$/,
  "is not a file mode",
  'Write it in octal with a leading zero, like "0644".',
);
const ownerSchema = matching(/^\w[\w.-]*$/, "is not a name or a number", "Use letters, digits, dots and hyphens.");
const placeSchema = line.min(1);

export const hostFileSchema = closed({
  name: placeSchema.optional().describe("The file's name in dstDir."),
  src: fileSchema.optional().describe("A file, folder or glob beside this file, or a URL that the host downloads."),
  data: z
    .union([z.string(), secretRefSchema])
    .optional()
    .describe("The content as text, or { secretRef: NAME }, in place of src."),
  dst: placeSchema.optional().describe("The file's full path on the host."),
  dstDir: placeSchema.optional().describe("The folder on the host."),
  perm: modeSchema.optional().describe('The mode, in octal with a leading zero, like "0644".'),
  dirPerm: modeSchema.optional().describe('The mode of the folder, like "0755".'),
  user: ownerSchema.optional().describe("The file's owner."),
  group: ownerSchema.optional().describe("The file's group."),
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
