import { canonicalJson } from "../ids.ts";
import { readableResources } from "../listing.ts";
import { withLeaseVoided } from "../loop/lease.ts";
import type { Ports } from "../ports.ts";
import { everyRollout } from "../rollouts/records.ts";
import { HOME_KEY } from "./home.ts";

/** Where the data was last served from. A restore or a copy takes this along to a place that it does not describe. */
interface Home {
  table: string;
  /** Of the table, whose name can be used again. */
  createdAt: number;
  stack: string;
}

const REASON =
  "This data was restored, or comes from another stack, so its work and its specs may be out of date. Apply your " +
  "present files, and then see what it would do with: slipway resume --all --dry-run";

type Parts = Pick<Ports, "store" | "clock" | "log">;

/** `isGiven` says that the stack has not made the table. */
export async function pauseIfRestored(ports: Parts, here: Home, isGiven: boolean): Promise<void> {
  const { store, clock, log } = ports;
  const homes = store.recordsNamed<Home>(HOME_KEY.pk);
  const home = await homes.get(HOME_KEY.sk);
  if (home && canonicalJson(home) === canonicalJson(here)) return;

  // Data without a home is new, or from a release that noted none. It was restored if it is older than its table.
  const sweptAt = (await store.sweeps.get("latest"))?.at ?? Number.POSITIVE_INFINITY;
  if (home || isGiven || sweptAt < here.createdAt) {
    await store.pause.update("service", () => ({ by: "Slipway", since: clock.now(), reason: REASON }));
    await voidLeases(ports);
    log.info("Paused on restored data", { table: here.table, from: home?.table });
  }
  // Last, so that a crash cannot leave restored data running.
  await homes.update(HOME_KEY.sk, () => here);
}

/** The runs that hold them belong to another table or stack, and will not give them up. */
async function voidLeases(ports: Parts): Promise<void> {
  const { store } = ports;
  for await (const seen of readableResources(ports)) {
    if (seen.active === undefined) continue;
    await store.resources.update(seen, (current) => current && withLeaseVoided(current));
  }
  for await (const { id, lease } of everyRollout(store)) {
    if (lease) await store.rollouts.update(id, (current) => current && { ...current, lease: undefined });
  }
}
