import type { InterruptMessage } from "../../client/interruption.ts";
import { type Job, track } from "../../client/track.ts";
import type { Context } from "../context.ts";
import { EXIT, type ExitCode } from "../errors.ts";
import { renderOutcome } from "../render/results.ts";
import { lines, MARKS, printable } from "../render/text.ts";
import { type Connected, withService } from "../service/connect.ts";
import { hasSucceeded } from "../work/outcome.ts";

export async function showKey(context: Context): Promise<ExitCode> {
  const keys = await withService(context, ({ api }) => api.ssh.key());
  // A host that is set up during a rotation needs both.
  const { publicKey, nextPublicKey } = printable(keys);
  context.terminal.result(keys, () => lines(publicKey, ...(nextPublicKey ? [nextPublicKey] : [])));
  return EXIT.ok;
}

export function rotateKey(context: Context): Promise<ExitCode> {
  return withService(context, rotate, { announce: true });
}

async function rotate(connected: Connected): Promise<ExitCode> {
  const { api, terminal } = connected;
  const { publicKey, nextPublicKey = "", trials } = await api.ssh.rotateKey();
  terminal.say(`The new key, for authorized_keys on every host and bastion:\n${printable(nextPublicKey)}\n`);

  const jobs = trials.map((trial): Job => ({ ref: trial.resource, start: async () => trial }));
  const outcomes = await track(connected, jobs, {
    label: "trying the new key",
    bound: "whole",
    interruptMessage: stillRotating,
  });
  for (const outcome of outcomes) if (!hasSucceeded(outcome)) terminal.warn(renderOutcome(outcome));

  // The service decides, and says what to do if the old key has to stay.
  await api.ssh.retireKey(trials.map(({ id }) => id));
  terminal.say(`${MARKS.done} The old key is retired. Take it out of authorized_keys:\n${printable(publicKey)}`);
  return EXIT.ok;
}

function stillRotating(): InterruptMessage {
  return {
    message: "Stopped watching. The rotation is not finished, and the old key stays in use.",
    remedy: "To carry on: slipway ssh-key rotate",
  };
}
