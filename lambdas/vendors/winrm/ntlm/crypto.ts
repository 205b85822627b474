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
