import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../schemas/values/json.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { suggestOneOf } from "../../schemas/values/suggest.ts";
import { ClientError } from "../errors.ts";
import { unwritable, whyUnreadable } from "../files/errors.ts";
import { writePrivateFile } from "../files/private-file.ts";

/** The context that is always there. */
export const EMBEDDED = "embedded";
const FORMAT = 1;

const savedSchema = z.object({
  name: z.string(),
  endpoint: z.string(),
  stack: z.string().optional(),
  region: z.string().optional(),
  profile: z.string().optional(),
});
export type SavedContext = z.infer<typeof savedSchema>;

const fileSchema = z.object({ format: z.literal(FORMAT), current: z.string(), contexts: z.array(savedSchema) });
export type Contexts = Omit<z.infer<typeof fileSchema>, "format">;

export async function readContexts(env: NodeJS.ProcessEnv): Promise<Contexts> {
  const path = pathOf(env);
  const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
    throw new ClientError("UnreadableContexts", `${path} ${whyUnreadable(error)}.`, "Check its permissions.");
  });
  if (text === undefined) return { current: EMBEDDED, contexts: [] };

  const content = parseJson(text);
  const parsed = fileSchema.safeParse(content);
  if (parsed.success) return { current: parsed.data.current, contexts: parsed.data.contexts };
  if (Number(valueAt(content, ["format"])) > FORMAT) {
    throw new ClientError("UnreadableContexts", `${path} was written by a newer Slipway.`, "Upgrade this CLI.");
  }
  const remedy = 'Correct it, or delete it and run "slipway context add" again.';
  throw new ClientError("UnreadableContexts", `${path} is damaged.`, remedy);
}

export async function writeContexts(env: NodeJS.ProcessEnv, contexts: Contexts): Promise<void> {
  const path = pathOf(env);
  try {
    await writePrivateFile(path, `${JSON.stringify({ format: FORMAT, ...contexts }, null, 2)}\n`);
  } catch (error) {
    throw unwritable("UnwritableContexts", path, error, "Check its folder's permissions, or set XDG_CONFIG_HOME.");
  }
}

/** Gives nothing for the embedded context, and fails for an unknown one. */
export function contextNamed({ contexts }: Contexts, name: string): SavedContext | undefined {
  const found = contexts.find((context) => context.name === name);
  if (found || name === EMBEDDED) return found;
  const names = [EMBEDDED, ...contexts.map((context) => context.name)];
  throw new ClientError("UnknownContext", `There is no context "${name}".`, suggestOneOf(name, names));
}

function pathOf({ XDG_CONFIG_HOME: folder }: NodeJS.ProcessEnv): string {
  return join(folder && isAbsolute(folder) ? folder : join(homedir(), ".config"), "slipway", "contexts.json");
}
