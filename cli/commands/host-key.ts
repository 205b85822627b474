import { probe } from "../../client/previews.ts";
import { type HostKeyChange, hostKeyChangeIn } from "../../schemas/api/host-keys.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import type { CommandSpec } from "../command.ts";
import { CliError } from "../errors.ts";
import { YES } from "../options.ts";
import { hint } from "../render/hints.ts";
import { lines, MARKS, printable } from "../render/text.ts";
import { type Connected, connectTo } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

const accept: CommandSpec = {
  usage: "accept <resource> <host>",
  description: "show the pinned key and the one that the host has now, and trust the new one",
  options: [YES, { flags: "--fingerprint <SHA256:...>", description: "do not ask, but accept only this key" }],
  examples: [["Trust a host that was reinstalled", "slipway host-key accept k0s/lab 192.0.2.10"]],
  async run(context, name: string, host: string, options: { yes?: boolean; fingerprint?: string }) {
    const connected = await connectTo(context, name, { announce: true });
    const { api, terminal, ref } = connected;
    const change = await findChange(connected, ref, host.toLowerCase());
    const { expected, presented } = change;
    terminal.say(lines(`The host key of ${printable(change.host)}`, `  pinned: ${expected}`, `  now:    ${presented}`));

    if (options.fingerprint === undefined) {
      terminal.say("Compare it on the host's console: for f in /etc/ssh/ssh_host_*.pub; do ssh-keygen -lf $f; done");
      if (!options.yes) await requireYes(terminal, "Trust the new key?");
    } else if (!presented.endsWith(` ${options.fingerprint}`)) {
      const remedy = "Someone may be in between. Check the fingerprint, and the way to the host.";
      throw new CliError("WrongFingerprint", "The host's key is not the one that you gave.", remedy);
    }
    await api.call("acceptHostKey", { body: change });
    terminal.say(`${MARKS.done} Accepted. Carry on with: ${hint(`reconcile ${formatRef(ref)}`)}`);
  },
};

export const hostKeyCommand: CommandSpec = {
  usage: "host-key",
  description: "accept a host's changed SSH host key",
  subcommands: [accept],
};

/** The service reads the key, since it may reach hosts that this machine cannot. */
async function findChange(connected: Connected, ref: Ref, host: string): Promise<HostKeyChange> {
  const [result] = await probe(connected, [ref], "reading host keys");
  const failure = result?.failure;
  const faults = failure ? [failure, ...(failure.problems ?? [])] : [];
  const change = faults.map(({ message }) => hostKeyChangeIn(message)).find((found) => found?.host === host);
  if (change) return change;
  const message = `The service found no changed key for ${host} in ${formatRef(ref)}.`;
  if (failure) throw new CliError(failure.code, `${message} ${failure.message}`, failure.remedy);
  throw new CliError("NothingToAccept", message, "Name the host as the failure did, with its port unless that is 22.");
}
