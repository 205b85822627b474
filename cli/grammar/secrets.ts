import type { Command } from "commander";
import { credentialName, output, provider } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

export function addSecretCommands(program: Command, dispatch: Dispatch): void {
  const load = (): Promise<typeof import("../commands/secret.ts")> => import("../commands/secret.ts");

  const credential = program.command("credential").description("set, list or delete providers' API tokens");
  credential
    .command("set")
    .description("store a token, from standard input or a hidden prompt")
    .addArgument(provider())
    .addOption(credentialName())
    .action((provider, { name }) => dispatch(async (cli) => (await load()).setCredential(cli, { provider, name })));
  credential
    .command("list")
    .description("list the credentials, without their values")
    .addOption(output())
    .action(() => dispatch(async (cli) => (await load()).listCredentials(cli)));
  credential
    .command("delete")
    .description("delete a credential")
    .addArgument(provider())
    .addOption(credentialName())
    .action((provider, { name }) => dispatch(async (cli) => (await load()).deleteCredential(cli, { provider, name })));

  const secret = program.command("secret").description("set, list or delete the secrets that specs name");
  secret
    .command("set <secret>")
    .description("store a value, from standard input or a hidden prompt")
    .action((name) => dispatch(async (cli) => (await load()).setSecret(cli, name)));
  secret
    .command("list")
    .description("list the secrets, without their values")
    .addOption(output())
    .action(() => dispatch(async (cli) => (await load()).listSecrets(cli)));
  secret
    .command("delete <secret>")
    .description("delete a secret")
    .action((name) => dispatch(async (cli) => (await load()).deleteSecret(cli, name)));
}
