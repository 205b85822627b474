import { once } from "node:events";
import { type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { connect, isIP, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { connect as connectTls, TLSSocket } from "node:tls";
import { messageOf } from "../../engine/errors.ts";
import type { Endpoint } from "./endpoint.ts";
import { certificateUntrusted } from "./errors.ts";

/** Several times what a reply is asked to keep to. */
const LARGEST_REPLY = 1024 * 1024;

export interface Reply {
  status: number;
  /** The WWW-Authenticate headers. */
  offers: string[];
  body: Buffer;
}

export function urlOf({ address, port, tls }: Endpoint): URL {
  return new URL(`${tls ? "https" : "http"}://${isIPv6(address) ? `[${address}]` : address}:${port}/wsman`);
}

/** HTTP over one socket. NTLM signs in a socket, so no agent may swap it for another. */
export class HttpSocket {
  #isOpen = true;

  private constructor(
    private readonly socket: Duplex,
    private readonly url: URL,
  ) {
    for (const event of ["error", "end", "close"]) socket.on(event, () => this.close());
  }

  static async open(endpoint: Endpoint, signal: AbortSignal): Promise<HttpSocket> {
    const { id, address, port, tls, via } = endpoint;
    const plain = via ? await via.tunnelTo(address, port) : connect({ host: address, port, noDelay: true });
    const secure =
      tls &&
      connectTls({
        socket: plain,
        secureContext: tls.context,
        rejectUnauthorized: !tls.insecure,
        host: tls.serverName,
        // TLS does not allow an address here.
        ...(!isIP(tls.serverName) && { servername: tls.serverName }),
      });
    const wire = new HttpSocket(secure ?? plain, urlOf(endpoint));
    try {
      if (secure || !via) await once(wire.socket, secure ? "secureConnect" : "connect", { signal });
      return wire;
    } catch (error) {
      wire.close();
      throw secure?.authorizationError ? certificateUntrusted(id, messageOf(error).trim()) : error;
    }
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** In DER. There is none without TLS. */
  get serverCertificate(): Buffer | undefined {
    return this.socket instanceof TLSSocket ? this.socket.getPeerCertificate().raw : undefined;
  }

  /** One at a time. A request that fails costs the socket. */
  async post(headers: OutgoingHttpHeaders, body: Buffer, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    if (!this.#isOpen) throw new Error("it closed the connection");
    let abort = (): void => undefined;
    try {
      return await new Promise<Reply>((resolve, reject) => {
        // A tunnel closes only when its bastion says so, which a dead one never does.
        abort = () => reject(signal.reason);
        signal.addEventListener("abort", abort);
        request({
          createConnection: () => this.socket,
          method: "POST",
          path: this.url.pathname,
          headers: { ...headers, Host: this.url.host, Connection: "keep-alive", "Content-Length": body.length },
        })
          .on("error", reject)
          .on("response", (response) => this.#read(response).then(resolve, reject))
          .end(body);
      });
    } catch (error) {
      this.close();
      throw error;
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  close(): void {
    this.#isOpen = false;
    this.socket.destroy();
  }

  async #read(response: IncomingMessage): Promise<Reply> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LARGEST_REPLY) throw new Error("a reply was too large");
      chunks.push(chunk);
    }
    if (response.headers.connection?.toLowerCase() === "close") this.close();
    const offers = response.headersDistinct["www-authenticate"] ?? [];
    return { status: response.statusCode ?? 0, offers, body: Buffer.concat(chunks) };
  }
}
