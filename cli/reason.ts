import type { OptionSpec } from "./command.ts";

export const MESSAGE: OptionSpec = {
  flags: "-m, --message <text>",
  description: "say why, for the history (default: the commit's subject, if there is one)",
};

export const NOW: OptionSpec = { flags: "--now", description: "do not wait for a window; needs -m, and is recorded" };
