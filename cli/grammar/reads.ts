import { type Command, Option } from "commander";
import { credential, output, selector } from "../options.ts";
import type { Dispatch } from "./dispatch.ts";

export function addReadCommands(program: Command, dispatch: Dispatch): void {
  program
    .command("get [resource]")
    .description("list every resource, those of a kind, or one")
    .addOption(selector())
    .option("-w, --watch", "keep showing what changes, until Ctrl-C")
    .addOption(output())
    .action((ref, options) => dispatch(async (cli) => (await import("../commands/get.ts")).get(cli, ref, options)));
  program
    .command("describe <resource>")
    .description("show a resource's status, spec and recent operations")
    .addOption(output())
    .action((ref) => dispatch(async (cli) => (await import("../commands/describe.ts")).describe(cli, ref)));
  program
    .command("kubeconfig <resource>")
    .description("print a cluster's admin kubeconfig, or add the cluster to yours")
    .option("--merge", "add a context that fetches the current credential, and so outlives renewals")
    .option("--name <name>", "the context's name (default: slipway-KIND-NAME)")
    .option("--use", "make it the current context")
    .addOption(new Option("--exec-credential <service>", "answer kubectl").conflicts("merge").hideHelp())
    .action((ref, options) =>
      dispatch(async (cli) => (await import("../commands/kubeconfig.ts")).kubeconfig(cli, ref, options)),
    );
  program
    .command("join <resource>")
    .description("print the script that joins a machine of yours to an mk8s cluster")
    .requiredOption("--pool <name>", "the node pool")
    .option("--cloud-init", "print it as cloud-init user data")
    .option("--ip-address <address>", "the machine's private address, on Hetzner or Linode")
    .action((ref, options) => dispatch(async (cli) => (await import("../commands/join.ts")).join(cli, ref, options)));
  program
    .command("versions <kind> [prefix]")
    .description("list the Kubernetes versions on offer, newest first")
    .addOption(credential())
    .addOption(output())
    .action((kind, prefix, { credential }) =>
      dispatch(async (cli) => (await import("../commands/versions.ts")).versions(cli, kind, { prefix, credential })),
    );
  program
    .command("import <kind> [name]")
    .description("print the spec of something that exists already")
    .option("--all", "every one in the account")
    .option("--org <name>", "the Control Plane org, if it is not the credential's own")
    .addOption(credential())
    .addOption(output())
    .action((kind, name, options) =>
      dispatch(async (cli) => (await import("../commands/import.ts")).importSpecs(cli, kind, { ...options, name })),
    );
}
