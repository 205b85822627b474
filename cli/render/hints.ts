import type { TargetFlags } from "../../client/service/target.ts";
import { cyan, printable, shellWord } from "./text.ts";

// A suggested command has to reach the same service. Renderers write a placeholder for the program, and the terminal
// replaces it with "slipway" and the options that chose the service. A spec that quotes a command is left as it is.

/** A control character, so `printable` has removed it from all untrusted text. */
const SLOT = "\u001f";
/** To `context add`, those options mean something else, and `serve` has no use for them. */
const PROGRAM = /(?<![\w./-])slipway(?= (?!context |serve\b)[a-z])/g;

/** A command to paste, from its arguments. */
export function hint(args: string): string {
  return cyan(`${SLOT} ${printable(args)}`);
}

/** For advice that has commands among its words, such as a remedy. */
export function withHints(advice: string): string {
  return advice.replace(PROGRAM, SLOT);
}

export function fillHints(text: string, flags: TargetFlags): string {
  return text.replaceAll(SLOT, () => programWith(flags));
}

/** `slipway --context prod` */
export function programWith(flags: TargetFlags): string {
  return ["slipway", ...printable(flagWords(flags))].map(shellWord).join(" ");
}

/** The options as they are typed, so that another command line reaches the same service. */
export function flagWords(flags: TargetFlags): string[] {
  return Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value]));
}
