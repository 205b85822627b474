import { randomUUID } from "node:crypto";
import type { XmlElement } from "@rgrove/parse-xml";
import { SECOND } from "../../engine/clock.ts";
import { messageOf, SlipwayError } from "../../engine/errors.ts";
import { within } from "./deadline.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, unreachable } from "./errors.ts";
import { HttpSocket, urlOf } from "./http-socket.ts";
import type { LockoutGuard } from "./lockout.ts";
import { type Post, signIn } from "./sign-in.ts";
import { envelopeOf, faultIn, type Message, parseEnvelope, TRANSFER, textAt } from "./soap.ts";

const CONNECT_SECONDS = 15;
/** WinRM reports its own timeouts. After this much more, the host counts as gone. */
const GRACE_SECONDS = 15;
/** Windows hangs up on a socket that has been idle for two minutes, and a request must not cross with that. */
const LONGEST_IDLE = 60 * SECOND;

const CONFIG = "http://schemas.microsoft.com/wbem/wsman/1/config";
/** The size of a request: the least that a host can be set to take, the lowest default, and the most that is sent. */
export const ENVELOPE_KB = { least: 32, usual: 150, most: 1024 };

interface Line {
  wire: HttpSocket;
  post: Post;
  usedAt: number;
}

/** Sends WS-Management requests, over as many signed-in sockets as there are requests at once. */
export class Client {
  #idle: Line[] = [];
  #envelopeKb: number | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly lockoutGuard: LockoutGuard,
  ) {}

  async connect(): Promise<void> {
    this.#idle.push(await this.#open());
  }

  /** Gives the reply's envelope, or throws its fault. Nothing is sent twice: it may have been carried out. */
  async request(message: Message, signal: AbortSignal): Promise<XmlElement> {
    const id = `uuid:${randomUUID().toUpperCase()}`;
    const line = this.#takeIdle() ?? (await this.#open(signal));
    const request = Buffer.from(envelopeOf(urlOf(this.endpoint), id, message));
    const { status, body } = await within(message.seconds + GRACE_SECONDS, "it", signal, (until) =>
      line.post(request, until),
    ).catch((error: unknown) => abandon(line.wire, error));

    const envelope = parseEnvelope(body);
    const fault = envelope && faultIn(envelope);
    if (!fault && status !== 200) abandon(line.wire, new Error(`it answered with HTTP status ${status}`));
    if (!envelope || (!fault && textAt(envelope, "Header", "RelatesTo").toLowerCase() !== id.toLowerCase()))
      abandon(line.wire, new Error("a reply was not the answer to its request"));
    this.#idle.push({ ...line, usedAt: Date.now() });
    if (fault) throw fault;
    return envelope;
  }

  /** How large a request may be. A host that does not tell is taken to have a default. */
  async envelopeKb(signal: AbortSignal): Promise<number> {
    this.#envelopeKb ??= Math.min((await this.#askEnvelopeKb(signal)) || ENVELOPE_KB.usual, ENVELOPE_KB.most);
    return Math.max(this.#envelopeKb, ENVELOPE_KB.least);
  }

  closeIdle(): void {
    for (const { wire } of this.#idle.splice(0)) wire.close();
  }

  async #askEnvelopeKb(signal: AbortSignal): Promise<number | undefined> {
    try {
      const reply = await this.request({ action: `${TRANSFER}/Get`, resource: CONFIG, seconds: 20 }, signal);
      return Number(textAt(reply, "Body", "Config", "MaxEnvelopeSizekb"));
    } catch (error) {
      if (error instanceof Fault) return undefined;
      throw error;
    }
  }

  #takeIdle(): Line | undefined {
    for (const { wire, usedAt } of this.#idle) if (Date.now() - usedAt > LONGEST_IDLE) wire.close();
    this.#idle = this.#idle.filter(({ wire }) => wire.isOpen);
    return this.#idle.pop();
  }

  async #open(signal?: AbortSignal): Promise<Line> {
    try {
      return await within(CONNECT_SECONDS, "it", signal, async (until) => {
        const wire = await HttpSocket.open(this.endpoint, until);
        const post = await this.lockoutGuard
          .make(this.endpoint, () => signIn(wire, this.endpoint, until))
          .catch((error: unknown) => abandon(wire, error));
        return { wire, post, usedAt: Date.now() };
      });
    } catch (error) {
      throw error instanceof SlipwayError ? error : unreachable(this.endpoint.id, reasonOf(error));
    }
  }
}

function abandon(wire: HttpSocket, error: unknown): never {
  wire.close();
  throw error;
}

/** OpenSSL's own messages are lines from its source, and a name with several addresses fails with none. */
function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error instanceof Error && "reason" in error ? `TLS failed (${error.reason})` : messageOf(error);
}
