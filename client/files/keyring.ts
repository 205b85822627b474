import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { LIMITS } from "../../schemas/api/limits.ts";
import type { SshSpec } from "../../schemas/kinds/k0s/ssh.ts";
import type { KeyOwner } from "../service/connection.ts";
import { memoize, unusable, withFile } from "./reading.ts";

type Keys = Pick<SshSpec, "key" | "passphrase" | "agent">;

const DEFAULT_KEYS = ["id_ed25519", "id_ecdsa", "id_rsa"];
const NAME_A_KEY = "Set keyPath to a private key or key to { secretRef: NAME }, or use --service-key.";

/** The user's own keys. Each is read, and its passphrase asked for, once. */
export class Keyring {
  /** The files whose keys have been handed out. */
  readonly used = new Set<string>();
  /** Whether the service's own key could stand in for one of them. */
  usedForSsh = false;
  private readonly read = memoize(readKey);
  private readonly askPassphrase = memoize(async (path: string) =>
    this.owner.askPassphrase?.(`Passphrase for ${path}${this.hasAgent ? " (none to use the agent)" : ""}`),
  );

  constructor(
    private readonly owner: KeyOwner,
    private readonly isOnThisMachine: boolean,
    private readonly hasAgent: boolean,
  ) {}

  async named(path: string, known: Keys["passphrase"]): Promise<Keys> {
    // As for ssh, a public key stands for the private one in the agent.
    if (this.hasAgent && path.endsWith(".pub")) return { agent: true };
    const key = await this.read(path);
    const isLocked = known === undefined && isEncrypted(key);
    const passphrase = isLocked ? await this.askPassphrase(path) : known;
    if (isLocked && !passphrase) {
      if (this.hasAgent) return { agent: true };
      throw unusable(`${path} needs a passphrase`, "Run this on a terminal, or set passphrase to { secretRef: NAME }.");
    }
    this.used.add(path);
    this.usedForSsh = true;
    return { key, passphrase };
  }

  /** The key of a client certificate, for which there is neither an agent nor a passphrase. */
  async forTls(path: string): Promise<string> {
    const key = await this.read(path);
    if (isEncrypted(key)) throw unusable(`${path} needs a passphrase`, "Write a copy without one with: openssl pkey");
    this.used.add(path);
    return key;
  }

  /** What ssh would try if it were told nothing. */
  async usual(passphrase: Keys["passphrase"]): Promise<Keys> {
    // A personal key leaves this machine only if it is asked for by name.
    if (!this.isOnThisMachine) throw unusable("is required: a remote service is not sent your default key", NAME_A_KEY);
    const path = DEFAULT_KEYS.map((name) => join(homedir(), ".ssh", name)).find(existsSync);
    if (this.hasAgent) {
      const isOpen = path !== undefined && (passphrase !== undefined || !isEncrypted(await this.read(path)));
      return { ...(isOpen && (await this.named(path, passphrase))), agent: true };
    }
    if (path) return await this.named(path, passphrase);
    throw unusable(`is not set, and ~/.ssh has none of ${DEFAULT_KEYS.join(", ")}`, NAME_A_KEY);
  }
}

function readKey(path: string): Promise<string> {
  return withFile(path, LIMITS.secretBytes, async () => {
    const key = await readFile(path, "utf8");
    // This also keeps someone else's spec from sending off just any file of yours.
    if (/-----BEGIN [A-Z ]*PRIVATE KEY-----|^PuTTY-User-Key-File/.test(key)) return key;
    throw unusable(`${path} is not a private key`, "Name the private key itself, not its .pub file.");
  });
}

function isEncrypted(key: string): boolean {
  if (/^(Proc-Type: 4,ENCRYPTED|-----BEGIN ENCRYPTED|Encryption: aes)/m.test(key)) return true;
  // OpenSSH's form names its cipher right after the magic word.
  const body = Buffer.from(key.replace(/-----.*-----/g, ""), "base64").toString("latin1");
  return body.startsWith("openssh-key-v1\0") && !body.startsWith("openssh-key-v1\0\0\0\0\x04none");
}
