// Shorter values would match ordinary words.
const SHORTEST = 4;
const SHORTEST_LINE = 16;
/** Programs match on these fields, which Slipway words itself. A secret such as "delete" must not change them. */
const STRUCTURAL = ["key", "risk", "state", "phase", "code"];

/** Remembers the secrets that a step has handled, and takes them out of whatever it reports. */
export class Redactor {
  readonly #secrets = new Set<string>();

  conceal(secret: string): void {
    // A server may quote it with escapes.
    for (const form of [secret.trim(), JSON.stringify(secret.trim()).slice(1, -1)]) {
      if (secret.trim().length >= SHORTEST) this.#secrets.add(form);
    }
    // A URL's password may be quoted alone. The lookahead skips `image:tag@sha256:…`.
    const [, password] = /:([^:@/\s]+)@(?!sha256:)/.exec(secret) ?? [];
    if (password) this.conceal(password);
    // A program may quote a single line of a key or a kubeconfig.
    for (const line of secret.split("\n").map((text) => text.trim())) {
      if (line.length >= SHORTEST_LINE) this.#secrets.add(line);
    }
  }

  /** A copy of a JSON value with the secrets taken out of every string. */
  redact<T>(value: T): T {
    // The longest first, since one may contain another.
    const secrets = [...this.#secrets].sort((a, b) => b.length - a.length);
    const scrub = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, "(hidden)"), text);
    return JSON.parse(JSON.stringify(value), (name, child: unknown) =>
      typeof child === "string" && !STRUCTURAL.includes(name) ? scrub(child) : child,
    );
  }
}
