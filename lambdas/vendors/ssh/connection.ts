import { Readable, type Writable } from "node:stream";
import pLimit from "p-limit";
import ssh2, { type AnyAuthMethod, type ClientChannel } from "ssh2";
import { SECOND } from "../../engine/clock.ts";
import { messageOf } from "../../engine/errors.ts";
import { connectionLost, hostKeyChanged, keyRejected, unreachable } from "./errors.ts";
import { algorithmsFor, fingerprint, hostKeyOf } from "./host-key.ts";
import { type Output, readOutput } from "./output.ts";

const CONNECT_TIMEOUT = 15 * SECOND;
/** Finds a dead peer within a minute, and keeps a NAT gateway from dropping a quiet connection. */
const KEEPALIVE = { keepaliveInterval: 15 * SECOND, keepaliveCountMax: 3 };
/** sshd allows 10 sessions on a connection, and frees one a moment after it ends. */
const SESSIONS_AT_ONCE = 6;

export interface Destination {
  /** How the host is named to people. */
  id: string;
  address: string;
  port: number;
  user: string;
  methods: AnyAuthMethod[];
  /** The host key's type and fingerprint. Without them, any key is accepted and reported. */
  expected: string | undefined;
  /** The bastion that it is behind. */
  via: Connection | undefined;
}

export class Connection {
  readonly #sessions = pLimit(SESSIONS_AT_ONCE);
  readonly #lost = new AbortController();
  #lostBecause: string | undefined;

  private constructor(
    private readonly client: ssh2.Client,
    private readonly id: string,
    readonly hostKey: string,
    readonly via: Connection | undefined,
  ) {
    client.on("error", (error) => this.#lose(error.message)).on("close", () => this.#lose("the host closed it"));
  }

  static async open(destination: Destination): Promise<Connection> {
    const { id, address, port, user, methods, expected, via } = destination;
    const sock = await via?.tunnelTo(address, port).catch((error: unknown) => {
      throw unreachable(id, messageOf(error));
    });
    return await new Promise((resolve, reject) => {
      let presented = "";
      const isExpected = (): boolean => expected === undefined || fingerprint(presented) === expected;
      const explain = (error: Error & { level?: string }): Error => {
        if (expected && presented && !isExpected())
          return hostKeyChanged({ host: id, expected, presented: fingerprint(presented) });
        return error.level === "client-authentication"
          ? keyRejected(id, user)
          : unreachable(id, error.message || String(error));
      };
      const client = new ssh2.Client();
      client
        .on("connect", () => client.setNoDelay(true))
        .on("ready", () => resolve(new Connection(client, id, presented, via)))
        // After an agent's fault ssh2 goes on to the next key, and reports it if none is left.
        .on("error", (error) => error.level !== "agent" && reject(explain(error)))
        .on("close", () => reject(unreachable(id, "it closed the connection")))
        .connect({
          ...KEEPALIVE,
          ...(sock ? { sock } : { host: address, port }),
          username: user,
          authHandler: methods,
          readyTimeout: CONNECT_TIMEOUT,
          algorithms: { serverHostKey: algorithmsFor(expected) },
          hostVerifier(wireKey: Buffer) {
            presented = hostKeyOf(wireKey);
            return isExpected();
          },
        });
    });
  }

  get isOpen(): boolean {
    return this.#lostBecause === undefined && (this.via?.isOpen ?? true);
  }

  /** A command that is still running after `seconds` costs the connection. */
  exec(command: string, stdin: string | Readable, seconds: number, sink?: Writable): Promise<Output> {
    return this.#sessions(async () => {
      const timer = setTimeout(() => this.#lose(`a command gave no answer in ${seconds} seconds`), seconds * SECOND);
      try {
        return await this.#collect(
          await this.#openSession(command),
          typeof stdin === "string" ? Readable.from([stdin]) : stdin,
          sink,
        );
      } catch (error) {
        throw connectionLost(this.id, this.#lostBecause ?? messageOf(error));
      } finally {
        clearTimeout(timer);
      }
    });
  }

  close(): void {
    this.#lostBecause ??= "it was closed";
    this.client.end();
  }

  /** As a bastion. */
  tunnelTo(address: string, port: number): Promise<ClientChannel> {
    return this.forward(address, port).catch((error: unknown) => {
      throw new Error(`the bastion ${this.id} could not forward to it (${messageOf(error).trim()})`);
    });
  }

  forward(address: string, port: number): Promise<ClientChannel> {
    return new Promise<ClientChannel>((resolve, reject) => {
      let isLate = false;
      // A bastion waits minutes for a host that drops packets.
      const timer = setTimeout(() => {
        isLate = true;
        reject(new Error("no answer"));
      }, CONNECT_TIMEOUT).unref();
      this.client.forwardOut("127.0.0.1", 0, address, port, (error, channel) => {
        clearTimeout(timer);
        if (error) reject(error);
        else if (isLate) channel.close();
        else resolve(channel);
      });
    });
  }

  #openSession(command: string): Promise<ClientChannel> {
    return new Promise((resolve, reject) => {
      this.client.exec(command, (error, channel) => (error ? reject(error) : resolve(channel)));
    });
  }

  async #collect(channel: ClientChannel, stdin: Readable, sink: Writable | undefined): Promise<Output> {
    const exit = new Promise<number>((resolve, reject) => {
      channel.on("error", reject).on("close", (code: unknown) => {
        if (typeof code === "number") resolve(code);
        else reject(new Error("a command ended without an exit status"));
      });
    });
    // A sink that has stalled would keep the channel from ever closing.
    const { signal } = this.#lost;
    let giveUp = (): void => undefined;
    const lost = new Promise<never>((_resolve, reject) => {
      giveUp = () => reject(signal.reason);
    });
    signal.addEventListener("abort", giveUp);
    stdin.on("error", (error) => this.#lose(`its input broke off (${error.message})`)).pipe(channel);
    const printed = readOutput(channel, sink);
    printed.catch((error: unknown) => this.#lose(`its output could not be stored (${messageOf(error)})`));
    try {
      const [code, stdout, stderr] = await Promise.race([
        Promise.all([exit, printed, readOutput(channel.stderr)]),
        lost,
      ]);
      return { code, stdout, stderr };
    } finally {
      signal.removeEventListener("abort", giveUp);
      stdin.destroy();
    }
  }

  #lose(reason: string): void {
    this.#lostBecause ??= reason;
    this.#lost.abort();
    this.client.destroy();
  }
}
