import type { HostKeyChange } from "../../../../schemas/api/host-keys.ts";
import type { Ports } from "../../../engine/ports.ts";
import { hostKeysIn } from "./records.ts";

/**
 * From now on, wherever `expected` is pinned for that host, only `presented` will do. The pins themselves are in
 * memos, which only an operation may write, and several clusters may share one bastion.
 */
export async function acceptHostKey({ store, log }: Ports, change: HostKeyChange, caller: string): Promise<void> {
  const { host, expected, presented } = change;
  await hostKeysIn(store).update("accepted", (stored = []) => {
    const earlier = stored
      .filter((other) => other.host !== host || ![expected, presented].includes(other.expected))
      // A memo may still hold the key from before the last change.
      .map((other) => (other.host === host && other.presented === expected ? { ...other, presented } : other));
    return [...earlier, change];
  });
  log.info("Host key accepted", { ...change, caller });
}
