import type { ApiClient } from "../../client/api.ts";
import { resolveRef } from "../../client/refs.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import type { CommandSpec } from "../command.ts";
import { EXIT, invalidArguments } from "../errors.ts";
import { OUTPUT } from "../options.ts";
import { renderAccess, renderRevocation } from "../render/access.ts";
import { connect } from "../service/connect.ts";

const clusterNamed = async (api: ApiClient, name: string | undefined): Promise<string | undefined> =>
  name === undefined ? undefined : formatRef(await resolveRef(api, name));

const list: CommandSpec = {
  usage: "list [resource]",
  description: "list who holds a credential that has not expired",
  options: [OUTPUT],
  examples: [["See who can enter a cluster now", "slipway access list staging"]],
  async run(context, name: string | undefined) {
    const { api, terminal } = await connect(context);
    const items = await api.list("listAccess", { cluster: await clusterNamed(api, name) });
    terminal.result(items, () => renderAccess(items, Date.now()));
  },
};

const revoke: CommandSpec = {
  usage: "revoke",
  description: "end a person's tokens, in every cluster or in one",
  arguments: [
    { name: "[person]", description: "an ARN, or the name at its end; left out with --all" },
    { name: "[resource]", description: "only in this cluster" },
  ],
  options: [{ flags: "--all", description: "everyone's" }, OUTPUT],
  examples: [
    ["Shut someone out of every cluster", "slipway access revoke alice@example.com"],
    ["End everyone's tokens for one cluster", "slipway access revoke --all staging"],
  ],
  async run(context, first: string | undefined, second: string | undefined, { all }: { all?: true }) {
    if (all ? second !== undefined : !first) {
      throw invalidArguments("Say whose access to revoke.", "Name a person, or give --all, but not both.");
    }
    const [person, name] = all ? [undefined, first] : [first, second];
    const { api, terminal } = await connect(context, { announce: true });
    const { items } = await api.call("revokeAccess", { body: { person, all, cluster: await clusterNamed(api, name) } });
    terminal.result(items, () => renderRevocation(items, person));
    return items.every(({ state }) => state === "Revoked") ? EXIT.ok : EXIT.failed;
  },
};

export const accessCommand: CommandSpec = {
  usage: "access",
  description: "list or revoke people's access to clusters",
  subcommands: [list, revoke],
};
