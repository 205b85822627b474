import { checkedKind } from "../../client/refs.ts";
import { KINDS } from "../../schemas/kinds/registry.ts";
import { count } from "../../schemas/values/words.ts";
import { toYaml } from "../../schemas/values/yaml-text.ts";
import type { CommandSpec, OptionSpec } from "../command.ts";
import { EXIT, invalidArguments } from "../errors.ts";
import { writeEach } from "../files/import-folder.ts";
import { CREDENTIAL, OUTPUT } from "../options.ts";
import { hint } from "../render/hints.ts";
import { dim, printable, shellWord, yellow } from "../render/text.ts";
import { connect } from "../service/connect.ts";

interface ImportOptions {
  all?: boolean;
  dir?: string;
  credential?: string;
  org?: string;
}

export const ORG: OptionSpec = {
  flags: "--org <name>",
  description: "the Control Plane org, if it is not the credential's own",
};

export const importCommand: CommandSpec = {
  usage: "import <kind> [name]",
  description: "print the spec of something that exists already",
  options: [
    { flags: "--all", description: "every one in the account" },
    { flags: "--dir <folder>", description: "write a file for each into this folder, and overwrite none" },
    ORG,
    CREDENTIAL,
    OUTPUT,
  ],
  examples: [
    ["Write one cluster's spec, to apply with --adopt", "slipway import doks staging > staging.yaml"],
    ["A file for each cluster of the account", "slipway import doks --all --dir clusters/"],
    ["Every GVC of an org", "slipway import gvc --all --org acme"],
  ],
  /** Only the specs go to standard output, so that it can be saved as a file. */
  async run(context, word: string, name: string | undefined, options: ImportOptions) {
    const { terminal } = context;
    const { all = false, dir, credential, org } = options;
    const kind = checkedKind(word);
    if (all === (name !== undefined)) {
      throw invalidArguments("Say what to import.", "Give either a name or --all.");
    }
    const { api } = await connect(context);
    const { items, warnings } = await api.call("queryImport", { kind, body: { name, credential, org } });

    const resources = items.map(({ resource }) => resource);

    const files = dir === undefined ? undefined : await writeEach(dir, KINDS[kind].shortName, resources);
    if (terminal.format === "json" || (files && terminal.format === "yaml")) terminal.data(resources);
    else if (files) for (const file of printable(files)) terminal.say(file);
    else if (resources.length > 0) process.stdout.write(resources.map(toYaml).join("---\n"));
    for (const warning of printable(warnings)) terminal.warn(`${yellow("warning:")} ${warning}`);
    const how = dir === undefined ? "what is printed, save it and run" : "what is in these files, run";
    const adopt = hint(`apply -f ${dir === undefined ? "FILE" : printable(shellWord(dir))} --adopt`);
    const next = resources.length > 0 ? ` To manage ${how}: ${adopt}` : "";
    terminal.warn(dim(`Found ${count(resources.length, "resource")}, and changed nothing.${next}`));
    return resources.length === 0 && warnings.length > 0 ? EXIT.failed : EXIT.ok;
  },
};
