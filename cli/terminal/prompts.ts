import { text } from "node:stream/consumers";
import { declined } from "../../client/errors.ts";
import { CliError } from "../errors.ts";
import type { Terminal } from "./terminal.ts";

// Most commands ask nothing, so each prompt loads its library itself.

/** Asks a question whose default is no. With no one to ask, the command ends as one that needs approval. */
export async function ask(terminal: Terminal, question: string): Promise<boolean> {
  if (!terminal.canAsk) {
    const message = "This needs a yes, and there is no terminal to ask on. Nothing was changed.";
    throw new CliError("ConfirmationNeeded", message, "Run it again with --yes.");
  }
  const { default: confirm } = await import("@inquirer/confirm");
  return await confirm({ message: question, default: false }, { output: terminal.screen }).catch(interrupted);
}

export async function requireYes(terminal: Terminal, question: string): Promise<void> {
  if (!(await ask(terminal, question))) throw declined();
}

export function askHidden(terminal: Terminal, label: string): Promise<string> {
  return askHiddenOn(terminal.screen, label);
}

async function askHiddenOn(output: NodeJS.WritableStream, label: string): Promise<string> {
  const { default: password } = await import("@inquirer/password");
  return await password({ message: `${label}:` }, { output }).catch(interrupted);
}

/** Never from an argument, which other users and the shell's history would see. */
export async function readSecretValue(label: string): Promise<string> {
  const input = process.stdin.isTTY ? await askHiddenOn(process.stderr, label) : await text(process.stdin);
  // `echo` ends a value with a line break that is no part of it. A key of several lines keeps its own.
  const value = /^[^\r\n]*(?=\r?\n$)/.exec(input)?.[0] ?? input;
  if (value.trim() === "") throw new CliError("EmptyValue", "The value is empty.", "Pipe it to standard input.");
  return value;
}

function interrupted(error: unknown): never {
  if (!(error instanceof Error) || error.name !== "ExitPromptError") throw error;
  throw new CliError("Interrupted", "Nothing was changed.", "");
}
