/** Encrypts and signs messages ([MS-NLMP] 3.4), in the wrapping that WinRM gives them ([MS-WSMV] 2.2.9.1.1). */
import { timingSafeEqual } from "node:crypto";
import { hmacMd5, md5, Rc4, uint32 } from "./crypto.ts";

const PROTOCOL = "application/HTTP-SPNEGO-session-encrypted";
const BOUNDARY = "Encrypted Boundary";
export const SEALED_TYPE = `multipart/encrypted;protocol="${PROTOCOL}";boundary="${BOUNDARY}"`;

const DATA_HEADING = "Content-Type: application/octet-stream\r\n";
const SIGNATURE_BYTES = 16;

/** Both ends count the messages, so it serves one connection, and one request at a time. */
export class Sealing {
  readonly #sent: Flow;
  readonly #received: Flow;

  constructor(sessionKey: Buffer) {
    this.#sent = new Flow(sessionKey, "client-to-server");
    this.#received = new Flow(sessionKey, "server-to-client");
  }

  seal(message: Buffer): Buffer {
    const heading =
      `--${BOUNDARY}\r\n\tContent-Type: ${PROTOCOL}\r\n` +
      `\tOriginalContent: type=application/soap+xml;charset=UTF-8;Length=${message.length}\r\n` +
      `--${BOUNDARY}\r\n\t${DATA_HEADING}`;
    const data = this.#sent.cipher.apply(message);
    const signature = this.#sent.sign(message);
    const closing = Buffer.from(`--${BOUNDARY}--\r\n`);
    return Buffer.concat([Buffer.from(heading), uint32(signature.length), signature, data, closing]);
  }

  unseal(body: Buffer): Buffer {
    const headingAt = body.indexOf(DATA_HEADING);
    const length = /Length=(\d+)/.exec(body.toString("latin1", 0, Math.max(headingAt, 0)))?.[1];
    const sealed = body.subarray(headingAt + DATA_HEADING.length + 4);
    if (length === undefined || sealed.length < SIGNATURE_BYTES) throw new Error("a reply was not encrypted");
    const message = this.#received.cipher.apply(sealed.subarray(SIGNATURE_BYTES, SIGNATURE_BYTES + Number(length)));
    if (!timingSafeEqual(this.#received.sign(message), sealed.subarray(0, SIGNATURE_BYTES)))
      throw new Error("a reply was changed on its way");
    return message;
  }
}

class Flow {
  readonly cipher: Rc4;
  readonly #signingKey: Buffer;
  #sequence = 0;

  constructor(sessionKey: Buffer, direction: string) {
    const keyFor = (use: string): Buffer =>
      md5(sessionKey, Buffer.from(`session key to ${direction} ${use} key magic constant\0`));
    this.cipher = new Rc4(keyFor("sealing"));
    this.#signingKey = keyFor("signing");
  }

  /** It advances the cipher stream, so it must be called after the message has been encrypted or decrypted. */
  sign(message: Buffer): Buffer {
    const sequence = uint32(this.#sequence++);
    const checksum = hmacMd5(this.#signingKey, sequence, message).subarray(0, 8);
    return Buffer.concat([uint32(1), this.cipher.apply(checksum), sequence]);
  }
}
