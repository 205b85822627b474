import { nothingChanged } from "../../client/interruption.ts";
import { resolveRef } from "../../client/refs.ts";
import { track } from "../../client/track.ts";
import { type HostKeyChange, hostKeyChangeIn } from "../../schemas/api/host-keys.ts";
import { formatRef, type Ref } from "../../schemas/kinds/registry.ts";
import type { Context } from "../context.ts";
import { CliError, EXIT, type ExitCode } from "../errors.ts";
import { hint } from "../render/hints.ts";
import { lines, MARKS, printable } from "../render/text.ts";
import { type Connected, withService } from "../service/connect.ts";
import { requireYes } from "../terminal/prompts.ts";

interface Options {
  yes?: boolean;
  fingerprint?: string;
}

export function acceptHostKey(context: Context, name: string, host: string, options: Options): Promise<ExitCode> {
  return withService(context, (connected) => accept(connected, name, host, options), { announce: true });
}

async function accept(connected: Connected, name: string, host: string, options: Options): Promise<ExitCode> {
  const { api, terminal } = connected;
  const ref = await resolveRef(api, name);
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
  await api.ssh.acceptHostKey(change);
  terminal.say(`${MARKS.done} Accepted. Carry on with: ${hint(`reconcile ${formatRef(ref)}`)}`);
  return EXIT.ok;
}

/** The service looks, since it may reach hosts that this machine cannot. */
async function findChange(connected: Connected, ref: Ref, host: string): Promise<HostKeyChange> {
  const job = { ref, start: () => connected.api.changes.probe(ref) };
  const [outcome] = await track(connected, [job], {
    label: "reading host keys",
    bound: "whole",
    interruptMessage: nothingChanged,
  });
  const failure = outcome?.failure;
  const changes = (failure ? [failure, ...(failure.problems ?? [])] : []).map(({ message }) =>
    hostKeyChangeIn(message),
  );
  const change = changes.find((found) => found?.host === host);
  if (change) return change;
  const message = `The service found no changed key for ${host} in ${formatRef(ref)}.`;
  if (failure) throw new CliError(failure.code, `${message} ${failure.message}`, failure.remedy);
  throw new CliError("NothingToAccept", message, "Name the host as the failure did, with its port unless that is 22.");
}
