import { createPrivateKey, type KeyObject } from "node:crypto";
import { getKeys } from "micro-key-producer/ssh.js";
import ssh2, { type AnyAuthMethod, type ParsedKey } from "ssh2";
import { keyUnusable, noAgent } from "./errors.ts";
import type { Login, SshContext } from "./login.ts";

/** The keys that a login offers, in order. */
export class Identities {
  /** Decrypting a key is slow by design, and many hosts share one. */
  readonly #parsed = new Map<string, ParsedKey | Error>();

  constructor(private readonly context: SshContext) {}

  async of(
    id: string,
    { user: username, key, passphrase, serviceKey, clusterKey, agent }: Login,
  ): Promise<AnyAuthMethod[]> {
    const { reveal, ssh } = this.context;
    const texts = [
      ...(key ? [await reveal(key)] : []),
      ...(serviceKey ? await ssh.serviceKeys() : []),
      ...(clusterKey ? [await ssh.clusterKey(clusterKey)] : []),
    ];
    const secret = passphrase && (await reveal(passphrase));
    const methods = texts.map(
      (text): AnyAuthMethod => ({ type: "publickey", username, key: this.#parse(id, text, secret) }),
    );
    const socket = agent ? ssh.machine?.agentSocket : undefined;
    if (socket) methods.push({ type: "agent", username, agent: socket });
    if (methods.length === 0) throw noAgent(id);
    return methods;
  }

  #parse(id: string, text: string, passphrase: string | undefined): ParsedKey {
    const name = JSON.stringify([text, passphrase]);
    const key = this.#parsed.get(name) ?? parsePrivateKey(text, passphrase);
    this.#parsed.set(name, key);
    if (key instanceof Error) throw keyUnusable(id, key.message);
    if (!key.isPrivateKey()) throw keyUnusable(id, "it is a public key");
    return key;
  }
}

function parsePrivateKey(text: string, passphrase: string | undefined): ParsedKey | Error {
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
