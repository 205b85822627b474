import type { Api } from "../../client/api.ts";
import { checkedName } from "../../client/refs.ts";
import type { CredentialRef } from "../../schemas/kinds/vendors.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { hint } from "../render/hints.ts";
import { headings, MARKS, printable, table } from "../render/text.ts";
import { withService } from "../service/connect.ts";
import { readSecretValue } from "../terminal/prompts.ts";

export async function setCredential(context: Context, credential: CredentialRef): Promise<ExitCode> {
  const title = titleOf(credential);
  const token = (await readSecretValue(`Token for ${title}`)).trim();
  return await write(context, (api) => api.credentials.set(credential, token), `Stored ${title}.`);
}

export function deleteCredential(context: Context, credential: CredentialRef): Promise<ExitCode> {
  return write(context, (api) => api.credentials.delete(credential), `Deleted ${titleOf(credential)}.`);
}

export function listCredentials(context: Context): Promise<ExitCode> {
  const none = `There are no credentials yet. Add one with: ${hint("credential set PROVIDER")}`;
  return list(context, (api) => api.credentials.list(), ["provider", "name"], none);
}

export async function setSecret(context: Context, name: string): Promise<ExitCode> {
  const value = await readSecretValue(`Value of ${checkedName(name)}`);
  const done = `Stored the secret. A spec names it as { secretRef: ${name} }.`;
  return await write(context, (api) => api.secrets.set(name, value), done);
}

export function deleteSecret(context: Context, name: string): Promise<ExitCode> {
  return write(context, (api) => api.secrets.delete(name), `Deleted the secret "${checkedName(name)}".`);
}

export function listSecrets(context: Context): Promise<ExitCode> {
  const none = `There are no secrets yet. Add one with: ${hint("secret set NAME")}`;
  return list(context, (api) => api.secrets.list(), ["name"], none);
}

function titleOf({ provider, name }: CredentialRef): string {
  return `the ${provider} credential "${checkedName(name)}"`;
}

async function write(context: Context, send: (api: Api) => Promise<void>, done: string): Promise<ExitCode> {
  await withService(context, ({ api }) => send(api), { announce: true });
  context.terminal.say(`${MARKS.done} ${done}`);
  return EXIT.ok;
}

async function list<Column extends string>(
  context: Context,
  read: (api: Api) => Promise<Record<Column, string>[]>,
  columns: Column[],
  none: string,
): Promise<ExitCode> {
  const items = await withService(context, ({ api }) => read(api));
  const rows = printable(items).map((item) => columns.map((column) => item[column]));
  context.terminal.result(items, () => (rows.length > 0 ? table([headings(...columns), ...rows]) : none));
  return EXIT.ok;
}
