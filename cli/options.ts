import { InvalidArgumentError } from "commander";
import type { Claim } from "../schemas/api/bodies.ts";
import { parseSelector, type Selector } from "../schemas/values/selector.ts";
import type { OptionSpec } from "./command.ts";
import { FORMATS } from "./terminal/terminal.ts";

// The options that several commands share.

export const FILES: OptionSpec = {
  flags: "-f, --file <paths...>",
  description: "files, folders, modules (.ts, .js), or - for standard input",
};
export const OUTPUT: OptionSpec = {
  flags: "-o, --output <format>",
  description: "what to print",
  choices: FORMATS,
  default: "text",
};
export const YES: OptionSpec = { flags: "-y, --yes", description: "do not ask" };
export const NO_WAIT: OptionSpec = { flags: "--no-wait", description: "return once the service has accepted it" };
export const ALLOW_DESTRUCTIVE: OptionSpec = {
  flags: "--allow-destructive",
  description: "approve the actions that the plan shows to need it",
};
export const CREDENTIAL: OptionSpec = {
  flags: "--credential <name>",
  description: "ask with this credential, not the default one",
};
export const SELECTOR: OptionSpec = {
  flags: "-l, --selector <selector>",
  description: "those whose labels match, such as env=prod,tier!=edge",
  parse: narrow,
};
export const PORT: OptionSpec = {
  flags: "--port <number>",
  description: "the loopback port (default: any free one)",
  parse: parsePort,
};

export const KEY_OPTIONS: OptionSpec[] = [
  { flags: "--service-key", description: "log in to hosts with the service's key, not the file's" },
  {
    flags: "--send-key",
    description: "agree to send your private keys to a remote service",
    conflicts: ["serviceKey"],
  },
];

export const SET_OPTIONS: OptionSpec[] = [
  { flags: "--set <name>", description: "make these the members of a set, and list those with no file" },
  { flags: "--prune", description: "delete the members of the set whose files are gone" },
  { flags: "--override-rollout <rollouts...>", description: "also change what those rollouts have yet to apply" },
];

export const CLAIM_OPTIONS: OptionSpec[] = [
  { flags: "--adopt", description: "take on what exists already, by writing only the ownership mark" },
  { flags: "--take-over", description: "adopt even what another service or resource has marked" },
];

export interface ClaimFlags {
  adopt?: boolean;
  takeOver?: boolean;
}

export function toClaim({ adopt, takeOver }: ClaimFlags): Claim | undefined {
  if (takeOver) return "take-over";
  return adopt ? "adopt" : undefined;
}

/** A second selector narrows the first. */
function narrow(text: string, earlier: Selector | undefined): Selector {
  const parsed = parseSelector(earlier ? `${earlier.text},${text}` : text);
  if (parsed) return parsed;
  throw new InvalidArgumentError(
    "Use key=value, key!=value, 'key in (a,b)', 'key notin (a,b)', key or '!key', with commas between them. != and notin need a value.",
  );
}

export function parseRevision(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from: slipway history REF --revisions");
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Use a number up to 65535.");
  return Number(text);
}
