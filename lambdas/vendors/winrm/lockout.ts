import pLimit, { type LimitFunction } from "p-limit";
import { SignInRejectedError } from "./errors.ts";

/** One host may reject a good password, for having left the domain. When a second does, it is the password. */
const MOST_REJECTIONS = 2;

interface Who {
  id: string;
  user: string;
  signIn: { method: string; password?: string };
}

interface Account {
  turns: LimitFunction;
  isProven: boolean;
  /** By host. */
  rejections: Map<string, SignInRejectedError>;
}

/** Keeps a wrong password from locking its account, which a domain counts across all of its hosts. */
export class LockoutGuard {
  readonly #accounts = new Map<string, Account>();

  async make<T>(who: Who, signIn: () => Promise<T>): Promise<T> {
    const account = this.#accountOf(who);
    const attempt = async (): Promise<T> => {
      const rejection = account.rejections.get(who.id);
      if (rejection) throw rejection;
      try {
        const result = await signIn();
        account.isProven = true;
        return result;
      } catch (error) {
        if (error instanceof SignInRejectedError) account.rejections.set(who.id, error);
        throw error;
      }
    };
    const first = await account.turns(async () => {
      if (account.isProven) return undefined;
      if (account.rejections.size >= MOST_REJECTIONS && !account.rejections.has(who.id)) throw notTried(who, account);
      return { result: await attempt() };
    });
    return first ? first.result : await attempt();
  }

  #accountOf({ id, user, signIn: { method, password } }: Who): Account {
    const isOfDomain = method === "NTLM" && /@|^[^.].*\\/.test(user);
    const name = JSON.stringify([isOfDomain || id, user.toLowerCase(), password]);
    const account = this.#accounts.get(name) ?? { turns: pLimit(1), isProven: false, rejections: new Map() };
    this.#accounts.set(name, account);
    return account;
  }
}

function notTried({ id, user }: Who, { rejections }: Account): SignInRejectedError {
  const message = `${id} was not tried, since ${[...rejections.keys()].join(" and ")} rejected the sign-in of ${user}.`;
  return new SignInRejectedError(
    id,
    message,
    "Check winRM.user and winRM.password, and that the account is not locked.",
  );
}
