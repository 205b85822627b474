import { text } from "node:stream/consumers";
import confirm from "@inquirer/confirm";
import password from "@inquirer/password";
import { declined } from "../../client/errors.ts";
import { CliError } from "../errors.ts";
import type { Terminal } from "./terminal.ts";

/** Asks a question whose default is no. With no one to ask, the command ends as one that needs approval. */
export async function ask(terminal: Terminal, question: string): Promise<boolean> {
  if (!terminal.canAsk) {
    const message = "This needs a yes, and there is no terminal to ask on. Nothing was changed.";
    throw new CliError("ConfirmationNeeded", message, "Run it again with --yes.");
  }
  return await confirm({ message: question, default: false }, { output: terminal.screen }).catch(interrupted);
}

export async function requireYes(terminal: Terminal, question: string): Promise<void> {
  if (!(await ask(terminal, question))) throw declined();
}

export function askHidden(terminal: Terminal, label: string): Promise<string> {
  return password({ message: `${label}:` }, { output: terminal.screen }).catch(interrupted);
}

/** Never from an argument, which other users and the shell's history would see. */
export async function readSecretValue(label: string): Promise<string> {
  const input = process.stdin.isTTY
    ? await password({ message: `${label}:` }, { output: process.stderr }).catch(interrupted)
    : await text(process.stdin);
  // `echo` ends a value with a line break that is no part of it. A key of several lines keeps its own.
  const value = /^[^\r\n]*(?=\r?\n$)/.exec(input)?.[0] ?? input;
  if (value.trim() === "") throw new CliError("EmptyValue", "The value is empty.", "Pipe it to standard input.");
  return value;
}

function interrupted(error: unknown): never {
  if (!(error instanceof Error) || error.name !== "ExitPromptError") throw error;
  throw new CliError("Interrupted", "Nothing was changed.", "");
}
