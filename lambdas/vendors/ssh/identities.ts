import type { AnyAuthMethod, ParsedKey } from "ssh2";
import type { HostContext } from "../../providers/k0s/context.ts";
import { keyUnusable, noAgent } from "./errors.ts";
import type { Login } from "./login.ts";
import { parsePrivateKey } from "./private-key.ts";

/** The keys that a login offers, in order. */
export class Identities {
  /** Decrypting a key is slow by design, and many hosts share one. */
  readonly #parsed = new Map<string, ParsedKey | Error>();

  constructor(private readonly context: HostContext) {}

  async of(id: string, { user: username, key, passphrase, serviceKey, agent }: Login): Promise<AnyAuthMethod[]> {
    const { reveal, ssh } = this.context;
    const texts = [...(key ? [await reveal(key)] : []), ...(serviceKey ? await ssh.serviceKeys() : [])];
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
