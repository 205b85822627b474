import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { check, closed } from "../../values/check.ts";
import { nearest } from "../../values/suggest.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { decode } from "../source.ts";
import type { ReadContext } from "../spec-from.ts";
import { mapNode, type Node, nodeAt, textAt } from "../tree.ts";
import { refuseTypos } from "../typos.ts";
import { toValue } from "../value.ts";
import { parseYaml } from "../yaml.ts";
import { Untranslatable } from "./values.ts";

export const STACK_FILE = /^Pulumi\.(.+)\.ya?ml$/;
const PROJECT_FILES = ["Pulumi.yaml", "Pulumi.yml"];
const MAIN_FILES = ["Main.json", "Main.yaml"];

export interface Project {
  name: string | undefined;
  /** The document with the name and the runtime. It is often the program too. */
  settings: Node;
  program: Node;
  stack: { name: string | undefined; organization: string | undefined; settings: Node | undefined };
}

/** They concern Pulumi's own workings, and no resource. */
const PULUMIS_OWN = `description author website license backend options template plugins packages namespace version
  pulumi requiredPulumiVersion`.split(/\s+/);

const anything = z.unknown().optional();
const section = z.record(z.string(), z.unknown()).optional();
const resourceSchema = closed({
  type: z.string(),
  name: z.string().optional(),
  defaultProvider: z.boolean().optional(),
  properties: anything,
  options: section,
  get: anything,
});
const documentSchema = closed({
  name: z.string().optional(),
  runtime: anything,
  main: z.string().optional(),
  stackConfigDir: z.string().optional(),
  config: section,
  configuration: section,
  variables: section,
  resources: z.record(z.string(), resourceSchema).optional(),
  outputs: section,
  components: section,
  ...Object.fromEntries(PULUMIS_OWN.map((key) => [key, anything])),
});

/** Gathers the files that go with a project file or a program. Undefined if one of them is refused. */
export function loadProject(document: Node, context: ReadContext, diagnostics: Diagnostics): Project | undefined {
  const problemsBefore = diagnostics.problems.length;
  const load: Load = (folder, names) => loadFirst(folder, names, context, diagnostics);
  const file = basename(document.origin.file ?? "");
  const settings = (MAIN_FILES.includes(file) && projectAbove(folderOf(document), load)) || document;
  refuseOtherLanguages(settings);
  const mainFolder = join(folderOf(settings), textAt(settings, ["main"]) ?? "");
  const program = (PROJECT_FILES.includes(file) && load(mainFolder, MAIN_FILES)) || document;

  for (const each of new Set([settings, program])) {
    const checked = check(documentSchema, toValue(each, documentSchema));
    if (!checked.ok) diagnostics.refuseFields(each, checked.problems);
  }
  const unread = settings !== program && nodeAt(settings, ["resources"]);
  if (unread)
    diagnostics.warn(unread.origin, `is skipped: Pulumi reads ${program.origin.file} instead`, "Move it there.");
  const stack = chooseStack(settings, context, load);
  if (stack.settings) refuseTypos(stack.settings, ["config"], diagnostics);
  if (diagnostics.problems.length > problemsBefore) return undefined;
  return { name: textAt(settings, ["name"]), settings, program, stack };
}

export function folderOf({ origin }: Node): string {
  return dirname(origin.file ?? ".");
}

type Load = (folder: string, names: string[]) => Node | undefined;

function loadFirst(
  folder: string,
  names: string[],
  { readFile }: ReadContext,
  diagnostics: Diagnostics,
): Node | undefined {
  for (const file of names.map((name) => join(folder, name))) {
    const bytes = readFile?.(file);
    if (!bytes) continue;
    const source = decode(bytes, file, diagnostics);
    return (source && parseYaml(source, "1.2", diagnostics)[0]) ?? mapNode([], { file, line: 1, path: [] });
  }
  return undefined;
}

function projectAbove(folder: string, load: Load): Node | undefined {
  const parent = join(folder, "..");
  return load(folder, PROJECT_FILES) ?? (resolve(parent) === resolve(folder) ? undefined : projectAbove(parent, load));
}

function refuseOtherLanguages(settings: Node): void {
  const runtime = nodeAt(settings, ["runtime"]);
  if (!runtime) return;
  const language = textAt(runtime, ["options", "compiler"]) ?? textAt(runtime, []) ?? textAt(runtime, ["name"]);
  if (language === "yaml") return;
  const remedy = nearest(language ?? "", ["yaml"])
    ? 'Did you mean "yaml"?'
    : 'Slipway runs no program. Print what this one made as specs with "slipway import".';
  throw new Untranslatable(runtime.origin, "is not plain YAML", remedy);
}

/** Like Pulumi, takes `stack`, `organization/stack` or `organization/project/stack`. */
function chooseStack(settings: Node, { env, listFolder }: ReadContext, load: Load): Project["stack"] {
  const folder = join(folderOf(settings), textAt(settings, ["stackConfigDir"]) ?? "");
  const names = (listFolder?.(folder) ?? []).flatMap((file) => STACK_FILE.exec(file)?.[1] ?? []).sort();
  const chosen = env?.PULUMI_STACK ? env.PULUMI_STACK.split("/") : names.slice(0, 1);
  const name = chosen.at(-1);
  const remedy = `Set PULUMI_STACK to one of: ${names.join(", ")}.`;
  if (!env?.PULUMI_STACK && names.length > 1) {
    throw new Untranslatable(settings.origin, "this program has several stacks", remedy);
  }
  // Otherwise a typo in the stack's name would silently apply the defaults.
  if (name !== undefined && names.length > 0 && !names.includes(name)) {
    throw new Untranslatable(settings.origin, `there is no Pulumi.${name}.yaml for this program`, remedy);
  }
  const ofStack = name === undefined ? undefined : load(folder, [`Pulumi.${name}.yaml`, `Pulumi.${name}.yml`]);
  if (!ofStack && names.length > 0) {
    throw new Untranslatable(settings.origin, `Pulumi.${name}.yaml cannot be read`, "Check that you may read it.");
  }
  return { name, organization: chosen.length > 1 ? chosen[0] : undefined, settings: ofStack };
}
