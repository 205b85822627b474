import type { InterruptMessage } from "../../client/interruption.ts";
import { hasSucceeded, track } from "../../client/track.ts";
import type { CommandSpec } from "../command.ts";
import { OUTPUT } from "../options.ts";
import { lines, MARKS, printable } from "../render/text.ts";
import { renderResult } from "../report.ts";
import { connect } from "../service/connect.ts";

const show: CommandSpec = {
  usage: "show",
  description: "print the public key, for authorized_keys",
  isDefault: true,
  options: [OUTPUT],
  examples: [["On a host, let the service in", "slipway ssh-key >> ~/.ssh/authorized_keys"]],
  async run(context) {
    const { api, terminal } = await connect(context);
    const keys = await api.call("getServiceKey");
    // A host that is set up during a rotation needs both.
    terminal.result(keys, () => printable(lines(keys.publicKey, keys.nextPublicKey)));
  },
};

const rotate: CommandSpec = {
  usage: "rotate",
  description: "make a new key, and retire the old one once every host accepts the new",
  examples: [["Print a new key; run it again once the hosts have it", "slipway ssh-key rotate"]],
  async run(context) {
    const connected = await connect(context, { announce: true });
    const { api, terminal } = connected;
    const { publicKey, nextPublicKey = "", trials } = await api.call("rotateServiceKey");
    terminal.say(`The new key, for authorized_keys on every host and bastion:\n${printable(nextPublicKey)}\n`);

    const clusters = trials.map((trial) => ({ ...trial.resource, trial }));
    const results = await track(connected, clusters, async ({ trial }) => trial, {
      activity: "trying the new key",
      interruptMessage: stillRotating,
    });
    for (const result of results) if (!hasSucceeded(result)) terminal.warn(renderResult(result));

    // The service decides, and says what to do if the old key has to stay.
    await api.call("retireServiceKey", { body: { trials: trials.map(({ id }) => id) } });
    terminal.say(`${MARKS.done} The old key is retired. Take it out of authorized_keys:\n${printable(publicKey)}`);
  },
};

export const sshKeyCommand: CommandSpec = {
  usage: "ssh-key",
  description: "print or rotate the service's own SSH key",
  subcommands: [show, rotate],
};

function stillRotating(): InterruptMessage {
  return {
    message: "Stopped watching. The rotation is not finished, and the old key stays in use.",
    remedy: "To carry on: slipway ssh-key rotate",
  };
}
