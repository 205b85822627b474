import { once } from "node:events";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { messageOf } from "../../engine/errors.ts";
import { type Output, readOutput } from "../ssh/output.ts";
import { type Client, ENVELOPE_KB } from "./client.ts";
import type { Shell } from "./shell.ts";

/** More than a Send has around its data, sealed or not. */
const ENVELOPE_OVERHEAD = 4096;

const dataBytesIn = (envelopeKb: number): number => ((envelopeKb * 1024 - ENVELOPE_OVERHEAD) * 3) / 4;

/** Sends it in pieces as large as the host takes. Input that breaks off is given no end, so it never looks whole. */
export async function sendInput(client: Client, shell: Shell, input: Readable, signal: AbortSignal): Promise<void> {
  let held: Buffer[] = [];
  let size = 0;
  let pieceBytes = dataBytesIn(ENVELOPE_KB.least);
  for await (const chunk of chunksOf(input)) {
    held.push(chunk);
    size += chunk.length;
    // Only input that may not fit is worth a question to the host.
    if (size > pieceBytes) pieceBytes = dataBytesIn(await client.envelopeKb(signal));
    if (size <= pieceBytes) continue;
    let rest = Buffer.concat(held);
    for (; rest.length > pieceBytes; rest = rest.subarray(pieceBytes)) {
      if (!(await shell.send(rest.subarray(0, pieceBytes), false, signal))) return;
    }
    [held, size] = [[rest], rest.length];
  }
  await shell.send(Buffer.concat(held), true, signal);
}

async function* chunksOf(input: Readable): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of input) yield typeof chunk === "string" ? Buffer.from(chunk) : chunk;
  } catch (error) {
    throw new Error(`its input broke off (${messageOf(error)})`);
  }
}

/** Polls until the command has ended, no faster than `sink` takes what is printed. */
export async function receiveOutput(shell: Shell, sink: Writable | undefined, signal: AbortSignal): Promise<Output> {
  const streams = { stdout: new PassThrough(), stderr: new PassThrough() };
  const poll = async (): Promise<number> => {
    for (;;) {
      const { blocks, exitCode } = await shell.receive(signal);
      for (const { stream, data } of blocks) {
        if (!streams[stream].write(data)) await once(streams[stream], "drain", { signal });
      }
      if (exitCode === undefined) continue;
      for (const stream of Object.values(streams)) stream.end();
      return exitCode;
    }
  };
  const printed = readOutput(streams.stdout, sink).catch((error: unknown) => {
    throw new Error(`its output could not be stored (${messageOf(error)})`);
  });
  const [code, stdout, stderr] = await Promise.all([poll(), printed, readOutput(streams.stderr)]);
  return { code, stdout, stderr };
}
