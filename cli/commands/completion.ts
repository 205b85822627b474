import type { Command } from "commander";
import type { CommandSpec } from "../command.ts";
import { COMPLETE_FILES, SCRIPTS, type ShellName } from "../completion/scripts.ts";
import { suggest } from "../completion/suggest.ts";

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
  async run({ terminal }, shell: ShellName) {
    terminal.say(SCRIPTS[shell]);
  },
};

export const completeCommand: CommandSpec = {
  usage: "__complete <line>",
  description: "answer a completion script",
  isHidden: true,
  async run(context, line: string, _options: object, command: Command) {
    const found = await suggest(context, command.parent ?? command, line);
    if (found === COMPLETE_FILES) return context.terminal.say(found);
    for (const { value, description } of found) context.terminal.say([value, description].join("\t").trimEnd());
  },
};
