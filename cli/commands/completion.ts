import type { Command } from "commander";
import type { CommandContext, CommandSpec } from "../command.ts";
import { COMPLETE_FILES, SCRIPTS, type ShellName } from "../completion/scripts.ts";
import { suggest } from "../completion/suggest.ts";
import { EXIT, type ExitCode } from "../errors.ts";

export const completionCommand: CommandSpec = {
  usage: "completion",
  description: "print the script that completes commands in a shell",
  arguments: [{ name: "<shell>", description: "which shell it is for", choices: Object.keys(SCRIPTS) }],
  examples: [
    ["In ~/.bashrc", "source <(slipway completion bash)"],
    ["In ~/.zshrc, after compinit", "source <(slipway completion zsh)"],
    ["Once, for fish", "slipway completion fish > ~/.config/fish/completions/slipway.fish"],
    ["In PowerShell's $PROFILE", "slipway completion powershell | Out-String | Invoke-Expression"],
  ],
  run: printScript,
};

export const completeCommand: CommandSpec = {
  usage: "__complete <line>",
  description: "answer a completion script",
  isHidden: true,
  run: complete,
};

async function printScript({ terminal }: CommandContext, shell: ShellName): Promise<ExitCode> {
  terminal.say(SCRIPTS[shell]);
  return EXIT.ok;
}

async function complete(context: CommandContext, line: string, _options: object, command: Command): Promise<ExitCode> {
  const found = await suggest(context, command.parent ?? command, line);
  const rows =
    found === COMPLETE_FILES
      ? [COMPLETE_FILES]
      : found.map(({ value, description }) => [value, description].join("\t"));
  for (const row of rows) context.terminal.say(row.trimEnd());
  return EXIT.ok;
}
