import { once } from "node:events";
import { PassThrough, Readable, type Writable } from "node:stream";
import pLimit from "p-limit";
import { messageOf, SlipwayError } from "../../engine/errors.ts";
import type { Connection } from "../ssh/connection.ts";
import { connectionLost } from "../ssh/errors.ts";
import { type Output, readOutput } from "../ssh/output.ts";
import { Client, ENVELOPE_KB } from "./client.ts";
import { within } from "./deadline.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, faulted } from "./errors.ts";
import type { LockoutGuard } from "./lockout.ts";
import { Shell } from "./shell.ts";

/** Windows allows a user 30, and Slipway may not be the only one that signs in under that name. */
const SHELLS_AT_ONCE = 4;
const CLEAN_UP_SECONDS = 10;

/** Runs command lines on a Windows host, each in a shell that lasts only as long as it does. */
export class WinRmConnection {
  readonly #shells = pLimit(SHELLS_AT_ONCE);
  readonly #closed = new AbortController();

  private constructor(
    private readonly client: Client,
    private readonly id: string,
    readonly via: Connection | undefined,
  ) {}

  static async open(endpoint: Endpoint, lockoutGuard: LockoutGuard): Promise<WinRmConnection> {
    const client = new Client(endpoint, lockoutGuard);
    await client.connect();
    return new WinRmConnection(client, endpoint.id, endpoint.via);
  }

  /** Always open: it makes sockets as it needs them. */
  get isOpen(): boolean {
    return !this.#closed.signal.aborted && (this.via?.isOpen ?? true);
  }

  /** A command that is still running after `seconds` is ended. */
  exec(command: string, stdin: string | Readable, seconds: number, sink?: Writable): Promise<Output> {
    const input = typeof stdin === "string" ? Readable.from([stdin]) : stdin;
    // It may fail before it is read, and then fails the reading.
    input.on("error", () => undefined);
    return this.#shells(async () => {
      const shell = new Shell(this.client);
      try {
        return await within(seconds, "a command", this.#closed.signal, async (signal) => {
          await shell.create(signal);
          await shell.start(command, signal);
          const output = receiveOutput(shell, sink, signal);
          // A command need not read all its input, and a stream that has stalled must not outlast the deadline.
          const sent = sendInput(this.client, shell, input, signal);
          const aborted = once(signal, "abort").then(() => Promise.reject(signal.reason));
          return await Promise.race([output, sent.then(() => output), aborted]);
        });
      } catch (error) {
        if (error instanceof Fault) throw faulted(this.id, error);
        throw error instanceof SlipwayError ? error : connectionLost(this.id, messageOf(error));
      } finally {
        input.destroy();
        await this.#cleanUp(shell);
      }
    });
  }

  close(): void {
    this.#closed.abort(new Error("it was closed"));
    this.client.closeIdle();
  }

  /** A failure here changes nothing about the command, and the host removes an idle shell by itself. */
  async #cleanUp(shell: Shell): Promise<void> {
    await within(CLEAN_UP_SECONDS, "it", undefined, (signal) => shell.delete(signal)).catch(() => undefined);
    if (!this.isOpen) this.client.closeIdle();
  }
}

/** More than a Send has around its data, sealed or not. */
const ENVELOPE_OVERHEAD = 4096;

const dataBytesIn = (envelopeKb: number): number => ((envelopeKb * 1024 - ENVELOPE_OVERHEAD) * 3) / 4;

/** Sends it in pieces as large as the host takes. Input that breaks off is given no end, so it never looks whole. */
async function sendInput(client: Client, shell: Shell, input: Readable, signal: AbortSignal): Promise<void> {
  let held: Buffer[] = [];
  let size = 0;
  let pieceBytes = dataBytesIn(ENVELOPE_KB.least);
  for await (const chunk of chunksOf(input)) {
    held.push(chunk);
    size += chunk.length;
    // The host's size limit is asked for only if the input may exceed the default.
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
async function receiveOutput(shell: Shell, sink: Writable | undefined, signal: AbortSignal): Promise<Output> {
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
