import pLimit, { type LimitFunction } from "p-limit";
import { hostId } from "../../../schemas/kinds/k0s/connection.ts";
import { SECOND } from "../../engine/clock.ts";
import { SlipwayError } from "../../engine/errors.ts";
import { type Login, loginChain } from "./login.ts";

/** sshd begins to drop logins once 10 are under way, and a sweep checks many clusters at once, in up to four functions. */
const LOGINS_AT_ONCE = 2;
/** Silence takes 15 seconds. A quicker failure may be one dropped login. */
const SLOW_FAILURE = 10 * SECOND;

const queues = new Map<string, { limit: LimitFunction; silence?: SlipwayError }>();

/** Limits this process's logins to a bastion. If it does not answer one, those in line fail with it. */
export function inTurnAt<T>(bastion: Login, logIn: () => Promise<T>): Promise<T> {
  // Two sites may use the same private address.
  const key = loginChain(bastion).map(hostId).join(" ");
  const queue = queues.get(key) ?? { limit: pLimit(LOGINS_AT_ONCE) };
  queues.set(key, queue);
  const earlier = queue.silence;
  return queue.limit(async () => {
    if (queue.silence !== earlier) throw queue.silence;
    const startedAt = performance.now();
    return await logIn().catch((error: unknown) => {
      const isUnreachable = error instanceof SlipwayError && error.name === "HostUnreachable";
      if (isUnreachable && performance.now() - startedAt > SLOW_FAILURE) queue.silence = error;
      throw error;
    });
  });
}
