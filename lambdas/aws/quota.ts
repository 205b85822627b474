import type { LambdaClientConfig } from "@aws-sdk/client-lambda";
import { HOUR, MINUTE } from "../engine/clock.ts";
import { messageOf } from "../engine/errors.ts";
import type { Ports } from "../engine/ports.ts";
import { recordsIn } from "../engine/store/records.ts";
import type { Table } from "../engine/store/table.ts";

/** Assumed until the real quota has been read. */
const OF_A_NEW_ACCOUNT = 10;

export async function askLambda(config: LambdaClientConfig): Promise<number | undefined> {
  const { GetAccountSettingsCommand, LambdaClient } = await import("./lambda.ts");
  const { AccountLimit } = await new LambdaClient(config).send(new GetAccountSettingsCommand());
  return AccountLimit?.UnreservedConcurrentExecutions;
}

/**
 * How many functions the account may run at once. It is kept in the table, because the SSH worker's VPC may have no way
 * to Lambda's API: only a worker that is given `ask` brings it up to date.
 */
export function concurrencyQuota(
  { store, clock, log }: Ports,
  table: Table,
  ask?: () => Promise<number | undefined>,
): () => Promise<number> {
  const records = recordsIn<"lambda", { quota: number; at: number }>(table, store.documents, {
    keyOf: (sk) => ({ pk: "quotas", sk }),
  });
  let known = { quota: OF_A_NEW_ACCOUNT, until: 0 };
  return async () => {
    const now = clock.now();
    if (now < known.until) return known.quota;
    const stored = await records.update("lambda", async (last) => {
      if (ask === undefined || (last && now - last.at < HOUR)) return last;
      const quota = await ask().catch((error: unknown) =>
        log.error("Lambda did not give its quota", { error: messageOf(error) }),
      );
      return quota ? { quota, at: now } : last;
    });
    known = { quota: stored?.quota ?? OF_A_NEW_ACCOUNT, until: now + MINUTE };
    return known.quota;
  };
}
