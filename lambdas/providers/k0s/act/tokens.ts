import { gunzipSync } from "node:zlib";
import { MINUTE } from "../../../engine/clock.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import { type ActResult, DONE } from "../../../engine/provider.ts";
import { type Remote, TRY_AGAIN } from "../../../vendors/ssh/remote.ts";
import { sh } from "../../../vendors/ssh/script.ts";
import type { HostActContext } from "../context.ts";
import { type HostRecord, isController, type Memo } from "../memo.ts";

/** Short, because a token whose creation was interrupted is never recorded, and so is never invalidated. */
const LIFETIME_MINUTES = 15;
/** A token with less life than this may run out before a host uses it. */
const MARGIN = 5 * MINUTE;

type Outstanding = NonNullable<Memo["tokens"]>;
type Role = Outstanding[number]["role"];

interface JoinToken {
  text: string;
  expiresAt: number;
}

/** Hosts that join together share a token for their role, so 1,000 workers cost their controller one command. */
export class JoinTokens {
  readonly #byRole = new Map<Role, Promise<JoinToken>>();

  constructor(
    private readonly remote: Remote,
    private readonly context: HostActContext,
    private outstanding: Outstanding = [],
  ) {}

  async issue(issuer: HostRecord, joiner: HostRecord): Promise<string> {
    const role = isController(joiner) ? "controller" : "worker";
    const pending = this.#byRole.get(role) ?? this.#create(issuer, role);
    this.#byRole.set(role, pending);
    const forget = (): boolean => this.#byRole.get(role) === pending && this.#byRole.delete(role);
    const { text, expiresAt } = await pending.catch((error: unknown) => {
      forget();
      throw error;
    });
    if (expiresAt - this.context.clock.now() > MARGIN) return text;
    forget();
    return await this.issue(issuer, joiner);
  }

  /** A dead token stays in its host's file: k0s parses that at every start. */
  async retire(issuer: HostRecord, only?: Role): Promise<ActResult> {
    const ids = this.outstanding.filter(({ role }) => role === (only ?? role)).map(({ id }) => id);
    if (ids.length === 0) return DONE;
    if (only) this.#byRole.delete(only);
    const { binary, data } = issuer.paths;
    const script = sh`${binary} token invalidate --data-dir=${data} ${ids} || exit ${TRY_AGAIN}`;
    await this.remote.run(issuer, { purpose: "invalidate the join tokens", script });
    await this.#note(this.outstanding.filter(({ id }) => !ids.includes(id)));
    return DONE;
  }

  async #create(issuer: HostRecord, role: Role): Promise<JoinToken> {
    const { remote, context } = this;
    const { binary, data } = issuer.paths;
    const expiresAt = context.clock.now() + LIFETIME_MINUTES * MINUTE;
    // It fails while etcd is taking in a new member.
    const script = sh`${binary} token create --role=${role} --expiry=${`${LIFETIME_MINUTES}m`} --data-dir=${data} || exit ${TRY_AGAIN}`;
    const text = (await remote.run(issuer, { purpose: "create a join token", script })).get("output") ?? "";
    context.conceal(text);

    const [, id, secret] = /token: "?(\w+)\.(\w+)/.exec(unpack(text)) ?? [];
    if (id === undefined || secret === undefined) {
      throw new SlipwayError("TokenUnreadable", `k0s on ${issuer.id} printed something that is not a join token.`, {
        host: issuer.id,
        remedy: "Run k0s token create on that host to see why.",
      });
    }
    context.conceal(secret);
    await this.#note([...this.outstanding, { id, role }]);
    return { text, expiresAt };
  }

  #note(outstanding: Outstanding): Promise<void> {
    this.outstanding = outstanding;
    // Read when the write is made, since another host's join may have changed it by then.
    return this.context.remember((memo) => ({
      ...memo,
      tokens: this.outstanding.length > 0 ? this.outstanding : undefined,
    }));
  }
}

/** A token is a kubeconfig, gzipped and in base64. */
function unpack(token: string): string {
  try {
    return gunzipSync(Buffer.from(token, "base64")).toString();
  } catch {
    return "";
  }
}
