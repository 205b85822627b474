import { createHash, createHmac } from "node:crypto";

export const md5 = (...parts: Buffer[]): Buffer => createHash("md5").update(Buffer.concat(parts)).digest();

export function hmacMd5(key: Buffer, ...parts: Buffer[]): Buffer {
  return parts.reduce((hmac, part) => hmac.update(part), createHmac("md5", key)).digest();
}

export function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** NTLM has no other cipher, and Node's OpenSSL no longer has this one. The stream runs on from call to call. */
export class Rc4 {
  readonly #state = Uint8Array.from({ length: 256 }, (_, index) => index);
  #i = 0;
  #j = 0;

  constructor(key: Buffer) {
    const state = this.#state;
    for (let i = 0, j = 0; i < 256; i++) {
      const held = state[i] ?? 0;
      j = (j + held + key.readUInt8(i % key.length)) & 0xff;
      state[i] = state[j] ?? 0;
      state[j] = held;
    }
  }

  apply(data: Buffer): Buffer {
    const state = this.#state;
    const result = Buffer.allocUnsafe(data.length);
    let i = this.#i;
    let j = this.#j;
    for (let at = 0; at < data.length; at++) {
      i = (i + 1) & 0xff;
      const first = state[i] ?? 0;
      j = (j + first) & 0xff;
      const second = state[j] ?? 0;
      state[i] = second;
      state[j] = first;
      result[at] = (data[at] ?? 0) ^ (state[(first + second) & 0xff] ?? 0);
    }
    this.#i = i;
    this.#j = j;
    return result;
  }
}

/** The object IDs that show a digest in a signature algorithm: with RSA, with ECDSA, and as a parameter of RSA-PSS. */
const DIGESTS = {
  sha384: ["2a864886f70d01010c", "2a8648ce3d040303", "608648016503040202"],
  sha512: ["2a864886f70d01010d", "2a8648ce3d040304", "608648016503040203"],
};

/** Stands for the server's certificate, given in DER: `tls-server-end-point` of RFC 5929, as NTLM takes it. */
export function channelBindingsOf(certificate: Buffer): Buffer {
  const hash = createHash(digestOf(certificate)).update(certificate).digest();
  const data = Buffer.concat([Buffer.from("tls-server-end-point:"), hash]);
  const noAddresses = Buffer.alloc(16);
  return md5(noAddresses, uint32(data.length), data);
}

/** The digest that it was signed with, or SHA-256 in place of a weaker one. Node 20 does not tell. */
function digestOf(certificate: Buffer): string {
  const signedPart = firstOf(firstOf(certificate).content);
  const algorithm = firstOf(signedPart.rest).content;
  const isUsed = (id: string): boolean => algorithm.includes(id, 0, "hex");
  return Object.entries(DIGESTS).find(([, ids]) => ids.some(isUsed))?.[0] ?? "sha256";
}

function firstOf(der: Buffer): { content: Buffer; rest: Buffer } {
  const short = der.readUInt8(1);
  const lengthBytes = short < 0x80 ? 0 : short - 0x80;
  const start = 2 + lengthBytes;
  const end = start + (lengthBytes === 0 ? short : der.readUIntBE(2, lengthBytes));
  return { content: der.subarray(start, end), rest: der.subarray(end) };
}
