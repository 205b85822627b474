import type { OptionSpec } from "./command.ts";

export const MESSAGE: OptionSpec = {
  flags: "-m, --message <text>",
  description: "say why, for the history (default: the commit's subject, if there is one)",
};
