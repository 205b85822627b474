import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { type Duplex, PassThrough, type Readable } from "node:stream";
import ssh2, { type AuthContext, type Connection, type ParsedKey, type ServerChannel } from "ssh2";
import { generateKeyPair } from "./keys.ts";
import { type Outcome, USER_IDS, type User } from "./shell.ts";

export const LOOPBACK = "127.0.0.1";

/** "drop" ends the connection without a reply. */
export type Execute = (command: string, user: User, stdin: Readable) => Promise<Outcome | "drop">;

/** What listens at `ADDRESS:PORT` on the host itself, if anything. */
export type Listeners = (target: string) => ((socket: Duplex) => void) | undefined;

/** An sshd that offers public-key logins, exec, and forwarding: to its host's ports, and to loopback as a bastion. */
export class SshServer {
  port = 0;
  hostKey = generateKeyPair();
  /** Gives a private key in place of that. */
  readHostKey?: () => string;
  /** Private keys of other types, which it offers as well. */
  otherHostKeys: string[] = [];
  /** How many logins it has let in. */
  logins = 0;
  /** How many keys it has turned away. */
  refusals = 0;
  /** As sshd's MaxStartups: it drops a connection while this many have yet to log in. */
  maxStartups = Number.POSITIVE_INFINITY;
  /** While set, connections get no answer, as behind a firewall that drops packets, and are kept here. */
  unanswered?: Socket[];
  private readonly starting = new Set<Socket>();
  private authorizedKeys: ParsedKey[] = [];
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer({ noDelay: true }, (socket) => this.accept(socket));

  constructor(
    authorizedKey: string,
    private readonly execute: Execute,
    private readonly listenerAt?: Listeners,
  ) {
    this.authorize(authorizedKey);
  }

  /** Replaces authorized_keys. */
  authorize(...publicKeys: string[]): void {
    this.authorizedKeys = publicKeys.map((key) => ssh2.utils.parseKey(key) as ParsedKey);
  }

  /** Takes a free port the first time, and the same one afterwards. */
  async open(): Promise<void> {
    if (this.listener.listening) return;
    await once(this.listener.listen(this.port, LOOPBACK), "listening");
    this.port = (this.listener.address() as AddressInfo).port;
  }

  async close(): Promise<void> {
    this.disconnectAll();
    if (this.listener.listening) await once(this.listener.close(), "close");
  }

  changeHostKey(): void {
    this.hostKey = generateKeyPair();
    this.disconnectAll();
  }

  private disconnectAll(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  // A server for each socket: it gets the current host key, and a command knows which socket to drop.
  private accept(socket: Socket): void {
    if (this.unanswered) return void this.unanswered.push(socket.on("error", () => {}).resume());
    if (this.starting.size >= this.maxStartups) return void socket.destroy();
    for (const set of [this.sockets, this.starting]) {
      set.add(socket);
      socket.on("close", () => set.delete(socket));
    }
    const hostKeys = [this.readHostKey?.() ?? this.hostKey.privateKey, ...this.otherHostKeys];
    new ssh2.Server({ hostKeys }, (client) => this.serve(client, socket)).injectSocket(socket);
  }

  private serve(client: Connection, socket: Socket): void {
    let user: User;
    // Clients hang up rudely, for one when they distrust the host key.
    client.on("error", () => socket.destroy());
    client.on("authentication", (attempt) => {
      if (!this.admits(attempt)) return attempt.reject(["publickey"]);
      user = attempt.username as User;
      attempt.accept();
    });
    client.on("ready", () => {
      this.logins++;
      this.starting.delete(socket);
    });
    client.on("session", (acceptSession) => {
      acceptSession().on("exec", (accept, _reject, { command }) => this.exec(accept(), command, user, socket));
    });
    client.on("tcpip", (accept, reject, { destIP, destPort }) => {
      const listener = this.listenerAt?.(`${destIP}:${destPort}`);
      if (listener) return listener(accept());
      if (destIP !== LOOPBACK) return reject();
      const target = connect({ host: LOOPBACK, port: destPort, noDelay: true });
      target.once("error", reject).once("connect", () => {
        const channel = accept();
        target.off("error", reject).on("error", () => channel.close());
        target.pipe(channel).pipe(target);
        channel.on("close", () => target.destroy());
      });
    });
  }

  private admits(attempt: AuthContext): boolean {
    if (attempt.method !== "publickey" || !Object.hasOwn(USER_IDS, attempt.username)) return false;
    const key = this.authorizedKeys.find((known) => attempt.key.data.equals(known.getPublicSSH()));
    if (!key) {
      this.refusals++;
      return false;
    }
    // Without a signature, the client is only asking whether this key would do.
    return !attempt.signature || key.verify(attempt.blob!, attempt.signature, attempt.hashAlgo) === true;
  }

  private async exec(channel: ServerChannel, command: string, user: User, socket: Socket): Promise<void> {
    // As under sshd, a command outlives its connection and only sees its input end.
    const stdin = channel.pipe(new PassThrough());
    const endInput = () => channel.unpipe(stdin) && stdin.end();
    socket.setMaxListeners(0).once("close", endInput);

    const outcome = await this.execute(command, user, stdin);
    socket.off("close", endInput);
    if (outcome === "drop" || socket.destroyed) return void socket.destroy();
    channel.unpipe(stdin).resume();
    await write(channel.stderr, outcome.stderr);
    await write(channel, outcome.stdout);
    channel.exit(outcome.code);
    channel.end();
  }
}

async function write(stream: NodeJS.WritableStream, data: Buffer): Promise<void> {
  if (data.length > 0) await new Promise((resolve) => stream.write(data, resolve));
}
