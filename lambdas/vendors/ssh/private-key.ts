import { createPrivateKey, type KeyObject } from "node:crypto";
import { getKeys } from "micro-key-producer/ssh.js";
import ssh2, { type ParsedKey } from "ssh2";

export function parsePrivateKey(text: string, passphrase: string | undefined): ParsedKey | Error {
  const isPkcs8 = /-----BEGIN (ENCRYPTED )?PRIVATE KEY-----/.test(text);
  const readable = isPkcs8 ? fromPkcs8(text, passphrase) : text;
  if (readable instanceof Error) return readable;
  // A file in OpenSSH's form gives a list.
  return [ssh2.utils.parseKey(readable, passphrase)].flat()[0] ?? new Error("it is empty");
}

/** ssh2 reads only the forms that are particular to each type of key. */
function fromPkcs8(text: string, passphrase = ""): string | Buffer | Error {
  let key: KeyObject;
  try {
    key = createPrivateKey({ key: text, passphrase });
  } catch {
    // OpenSSL's own words, such as "unsupported", would mislead.
    return new Error(text.includes("BEGIN ENCRYPTED") ? "its passphrase is missing or wrong" : "it is damaged");
  }
  switch (key.asymmetricKeyType) {
    case "rsa":
      return key.export({ type: "pkcs1", format: "pem" });
    case "ec":
      return key.export({ type: "sec1", format: "pem" });
    case "ed25519":
      return getKeys(Buffer.from(key.export({ format: "jwk" }).d ?? "", "base64url")).privateKey;
    default:
      return new Error(`its type is ${key.asymmetricKeyType}, and not RSA, EC or Ed25519`);
  }
}
