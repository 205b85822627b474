// kubectl starts the plugin on every run, so this file imports nothing. Even Node's own modules take milliseconds
// longer through `import`, and so does loading node:crypto.
const fs = process.getBuiltinModule("node:fs");
const { isAbsolute, join } = process.getBuiltinModule("node:path");

export const EXEC_FLAG = "--exec-credential";

interface Entry {
  /** What kubectl is told. */
  reply: string;
  since: number;
  until: number;
  /** The processes, by their IDs, that it was fetched for and last given to. */
  fetchedFor: number;
  givenTo: number;
}

/** The plugin's replies to one command line. The cache only saves work, so no fault in it is an error. */
export class TokenCache {
  readonly #folder: string;
  readonly #path: string;

  /**
   * The arguments name the service, the cluster, the role and the namespace. The environment says who is asking, and
   * which certificate authority kubectl trusts. So a reply is only reused where all of its checks would pass again.
   */
  constructor(args: string[], env: NodeJS.ProcessEnv) {
    const names = Object.keys(env).filter((name) => /^(AWS_|SLIPWAY_|KUBERNETES_EXEC_INFO$)/.test(name));
    this.#folder = folderIn(env);
    this.#path = join(this.#folder, fnv1a(JSON.stringify([args, names.sort().map((name) => [name, env[name]])])));
  }

  read(asker: number, now: number): string | undefined {
    try {
      const entry: Entry = JSON.parse(fs.readFileSync(this.#path, "utf8"));
      if (!(entry.since <= now && now < entry.until)) return undefined;
      if (asker === entry.fetchedFor) return entry.reply;
      // kubectl asks a second time when the cluster has refused its token, as after a revocation.
      if (asker === entry.givenTo) return undefined;
      this.#save({ ...entry, givenTo: asker });
      return entry.reply;
    } catch {
      return undefined;
    }
  }

  write(asker: number, entry: Pick<Entry, "reply" | "since" | "until">): void {
    try {
      fs.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#save({ ...entry, fetchedFor: asker, givenTo: asker });
      const unusedSince = entry.since - (entry.until - entry.since);
      for (const path of fs.readdirSync(this.#folder).map((name) => join(this.#folder, name))) {
        if (fs.statSync(path).mtimeMs < unusedSince) fs.rmSync(path);
      }
    } catch {
      // The next run asks the service again.
    }
  }

  static clear(env: NodeJS.ProcessEnv): Promise<void> {
    return fs.promises.rm(folderIn(env), { recursive: true, force: true }).catch(() => undefined);
  }

  #save(entry: Entry): void {
    const draft = `${this.#path}.${process.pid}`;
    fs.writeFileSync(draft, JSON.stringify(entry), { mode: 0o600, flag: "wx" });
    fs.renameSync(draft, this.#path);
  }
}

/** Returns whether it has answered. */
export function answerFromCache(args: string[], env: NodeJS.ProcessEnv): boolean {
  const reply = args.includes(EXEC_FLAG) && new TokenCache(args, env).read(process.ppid, Date.now());
  if (reply) fs.writeFileSync(1, `${reply}\n`);
  return Boolean(reply);
}

function folderIn({ XDG_CACHE_HOME: chosen, HOME: home }: NodeJS.ProcessEnv): string {
  const usual = (): string => join(home || process.getBuiltinModule("node:os").homedir(), ".cache");
  return join(chosen && isAbsolute(chosen) ? chosen : usual(), "slipway", "tokens");
}

function fnv1a(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}
