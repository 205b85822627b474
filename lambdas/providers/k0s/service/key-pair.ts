import { generateKeyPairSync, type KeyObject, randomBytes } from "node:crypto";

const TYPE = "ssh-ed25519";
const BLOCK_BYTES = 8;

interface KeyPair {
  privateKey: string;
  publicKey: string;
}

export function newSshKeyPair(comment: string): KeyPair {
  return inOpenSshForms(generateKeyPairSync("ed25519").privateKey, comment);
}

/** An Ed25519 key in OpenSSH's forms (its PROTOCOL.key). Node cannot export those, and the API has no SSH library. */
export function inOpenSshForms(key: KeyObject, comment = ""): KeyPair {
  const { x = "", d = "" } = key.export({ format: "jwk" });
  const [point, seed] = [Buffer.from(x, "base64url"), Buffer.from(d, "base64url")];
  const publicPart = fields(TYPE, point);
  const check = randomBytes(4);
  const privatePart = Buffer.concat([check, check, publicPart, fields(Buffer.concat([seed, point]), comment)]);
  const padding = Buffer.from([1, 2, 3, 4, 5, 6, 7]).subarray(0, -privatePart.length & (BLOCK_BYTES - 1));
  const file = Buffer.concat([
    Buffer.from("openssh-key-v1\0"),
    fields("none", "none", ""),
    uint32(1),
    fields(publicPart, Buffer.concat([privatePart, padding])),
  ]);
  const body = file.toString("base64").replace(/.{1,70}/g, "$&\n");
  return {
    privateKey: `-----BEGIN OPENSSH PRIVATE KEY-----\n${body}-----END OPENSSH PRIVATE KEY-----\n`,
    publicKey: `${TYPE} ${publicPart.toString("base64")} ${comment}`,
  };
}

function fields(...values: (string | Buffer)[]): Buffer {
  return Buffer.concat(values.flatMap((value) => [uint32(Buffer.byteLength(value)), Buffer.from(value)]));
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
