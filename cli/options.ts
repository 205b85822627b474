import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { parseSelector, type Selector } from "../client/selector.ts";
import { DEFAULT_CREDENTIAL, VENDOR_NAMES } from "../schemas/kinds/vendors.ts";
import { CliError } from "./errors.ts";
import { FORMATS } from "./terminal/terminal.ts";

// The options and arguments that several commands share.

export const files = (): Option =>
  new Option("-f, --file <paths...>", "files, folders, or - for standard input").makeOptionMandatory();
export const output = (): Option =>
  new Option("-o, --output <format>", "what to print").choices(FORMATS).default("text");
export const yes = (): Option => new Option("-y, --yes", "do not ask");
export const noWait = (): Option => new Option("--no-wait", "return once the service has accepted it");
export const adopt = (): Option =>
  new Option("--adopt", "take on what exists already, by writing only the ownership mark");
export const takeOver = (): Option =>
  new Option("--take-over", "adopt even what another service or resource has marked");
export const serviceKey = (): Option =>
  new Option("--service-key", "log in to hosts with the service's key, not the file's");
export const sendKey = (): Option =>
  new Option("--send-key", "agree to send your private keys to a remote service").conflicts("serviceKey");
export const credential = (): Option =>
  new Option("--credential <name>", "ask with this credential, not the default one");
export const provider = (): Argument => new Argument("<provider>", "whose API it is for").choices(VENDOR_NAMES);
export const credentialName = (): Option =>
  new Option("--name <name>", "the credential's name").default(DEFAULT_CREDENTIAL);
export const allowDestructive = (): Option =>
  new Option("--allow-destructive", "approve the destructive actions that the plan shows");
export const selector = (): Option =>
  new Option("-l, --selector <selector>", "those whose labels match, such as env=prod,tier!=edge").argParser(narrow);

/** A second selector narrows the first. */
function narrow(text: string, earlier: Selector | undefined): Selector {
  const parsed = parseSelector(earlier ? `${earlier.text},${text}` : text);
  if (parsed) return parsed;
  throw new InvalidArgumentError(
    "Use key=value, key!=value, 'key in (a,b)', 'key notin (a,b)', key or '!key', with commas between them. != and notin need a value.",
  );
}

/** An unset variable must not stand for a default, such as the default AWS profile or the newest backup. */
export function refuseEmptyOptions(command: Command): void {
  const values = command.optsWithGlobals();
  const options = [...command.options, ...command.createHelp().visibleGlobalOptions(command)];
  const empty = options.find((option) => [values[option.attributeName()]].flat().includes(""));
  if (empty) throw new CliError("InvalidArguments", `${empty.long} is empty.`, "Give it a value, or leave it out.");
}
