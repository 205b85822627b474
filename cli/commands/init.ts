import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { unwritable } from "../../client/files/errors.ts";
import { checkedKind } from "../../client/refs.ts";
import type { Starter } from "../../schemas/kinds/definition.ts";
import { nameSchema } from "../../schemas/kinds/fields.ts";
import { jsonSchemaOf } from "../../schemas/kinds/json-schema.ts";
import { MACHINE_VENDOR_NAMES, type MachineVendor } from "../../schemas/kinds/k0s/machine-vendors.ts";
import { machineStarter } from "../../schemas/kinds/k0s/starters.ts";
import { KINDS, type Kind } from "../../schemas/kinds/registry.ts";
import { API_VERSION } from "../../schemas/kinds/resource.ts";
import { check } from "../../schemas/values/check.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import type { CommandSpec } from "../command.ts";
import { CliError } from "../errors.ts";
import { withHints } from "../render/hints.ts";
import { bold, cyan, indent, lines, MARKS, printable, shellWord } from "../render/text.ts";

export const initCommand: CommandSpec = {
  usage: "init",
  description: "write a commented starter, and its schema for editors",
  arguments: [
    { name: "<kind>", description: "doks, k0s, mk8s, gvc, location, cpln-secret, addon or settings" },
    { name: "[file]", description: "where to write it, or - for standard output (default: NAME.yaml)" },
  ],
  options: [
    { flags: "--name <name>", description: "the resource's name (default: my-KIND)" },
    {
      flags: "--machines <provider>",
      description: "for k0s: have Slipway make the machines there",
      choices: MACHINE_VENDOR_NAMES,
    },
  ],
  examples: [
    ["Start a DigitalOcean cluster's file", "slipway init doks --name staging"],
    ["Start k0s from an empty Hetzner project", "slipway init k0s --machines hetzner"],
    ["Print a k0s cluster's starter", "slipway init k0s -"],
  ],
  async run(
    { terminal },
    word: string,
    path: string | undefined,
    options: { name?: string; machines?: MachineVendor },
  ) {
    const kind = checkedKind(word);
    const name = requireValidName(kind, options.name ?? KINDS[kind].starter.name ?? `my-${KINDS[kind].shortName}`);
    const file = path ?? `${KINDS[kind].starter.name ? KINDS[kind].shortName : name}.yaml`;
    const chosen = chooseStarter(kind, options.machines);
    const starter = starterOf(kind, name, chosen);
    if (file === "-") {
      terminal.say(starter.trimEnd());
      terminal.warn(`For completion in an editor, put the schema beside it: slipway schema > ${SCHEMA_FILE}`);
      return;
    }

    const schemaFile = join(dirname(file), SCHEMA_FILE);
    await write(file, starter, "wx");
    // With the starter left behind, a second try would be refused.
    await write(schemaFile, `${JSON.stringify(jsonSchemaOf(), null, 2)}\n`, "w").catch((error: unknown) =>
      rm(file).finally(() => Promise.reject(error)),
    );
    const steps = [...stepsBefore(kind, name, chosen), `slipway apply -f ${shellWord(file)}`];
    terminal.say(
      lines(
        `${MARKS.done} Wrote ${bold(printable(file))}, and ${printable(schemaFile)} for completion in editors.`,
        "Edit it, then:",
        ...steps.map((step) => indent(cyan(withHints(printable(step))))),
      ),
    );
  },
};

function chooseStarter(kind: Kind, machines: MachineVendor | undefined): Starter {
  if (machines === undefined) return KINDS[kind].starter;
  if (kind === "K0sCluster") return machineStarter(machines);
  const remedy = `Leave it out, or run: slipway init k0s --machines ${machines}`;
  throw new CliError("InvalidUsage", `--machines is for k0s, and not for ${KINDS[kind].shortName}.`, remedy);
}

function requireValidName(kind: Kind, name: string): string {
  const checked = check(KINDS[kind].name ?? nameSchema, name);
  const [problem] = checked.ok ? [] : checked.problems;
  if (problem) throw new CliError("InvalidName", `"${name}" ${problem.message}.`, problem.remedy);
  return name;
}

async function write(file: string, text: string, flag: "w" | "wx"): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag });
  } catch (error) {
    if (valueAt(error, ["code"]) === "EEXIST" && valueAt(error, ["syscall"]) === "open") {
      throw new CliError("FileExists", `${file} exists already.`, "Name another file, or - to print the starter.");
    }
    // A starter that was cut short could still pass for a valid spec.
    if (valueAt(error, ["syscall"]) === "write") await rm(file, { force: true });
    throw unwritable("FileNotWritten", file, error, "Name a file in a folder that you may write to.");
  }
}

/** Hidden, so that `-f FOLDER` does not take it for a spec. */
const SCHEMA_FILE = ".slipway.schema.json";

export function starterOf(kind: Kind, name: string, { summary, spec } = KINDS[kind].starter): string {
  // A name such as `null` or `007` needs quotes.
  const yamlName = toYaml(name).trimEnd();
  return `# yaml-language-server: $schema=./${SCHEMA_FILE}
# ${summary}
apiVersion: ${API_VERSION}
kind: ${kind}
metadata:
  name: ${yamlName}
  # labels: { env: staging }
policy:
  # What a check does about a difference: repair it if that is safe, report it, or ignore it.
  drift: repair
  # If true, deletion and replacement are refused.
  protect: false
spec:${spec(name, yamlName)}
`;
}

/** The commands that must have run before a starter can be applied. */
function stepsBefore(kind: Kind, name: string, starter: Starter): string[] {
  const { vendor } = KINDS[kind];
  return [...(vendor ? [`slipway credential set ${vendor.name}`] : []), ...(starter.stepsBefore?.(name) ?? [])];
}
