import { once } from "node:events";
import { Readable, type Writable } from "node:stream";
import pLimit from "p-limit";
import { messageOf, SlipwayError } from "../../engine/errors.ts";
import type { Connection } from "../ssh/connection.ts";
import { connectionLost } from "../ssh/errors.ts";
import type { Output } from "../ssh/output.ts";
import type { LockoutGuard } from "./attempts.ts";
import { Client } from "./client.ts";
import { within } from "./deadline.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, faulted } from "./errors.ts";
import { Shell } from "./shell.ts";
import { receiveOutput, sendInput } from "./streams.ts";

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

  /** Sockets come and go beneath it. */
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
