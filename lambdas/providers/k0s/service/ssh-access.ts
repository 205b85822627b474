import type { HostKeyChange } from "../../../../schemas/api/host-keys.ts";
import { SlipwayError } from "../../../engine/errors.ts";
import type { Ports, Records, Store } from "../../../engine/ports.ts";
import type { ObserveContext } from "../../../engine/provider.ts";
import { vaultName } from "../../../engine/secrets.ts";
import type { SshAccess } from "../../../vendors/ssh/login.ts";

/** Only this key is offered, and `failures` collects the hosts that reject it. */
export interface KeyTrial {
  keyId: string;
  failures: SlipwayError[];
}

export function sshAccess(
  { store, vault, machine }: Ports,
  context: Pick<ObserveContext, "conceal" | "once">,
  trial?: KeyTrial,
): SshAccess {
  const { conceal } = context;
  const accepted = once(() => hostKeysIn(store).get("accepted"));
  const clusterKeys = new Map<string, Promise<string | undefined>>();
  return {
    machine,
    async clusterKey(id) {
      if (!clusterKeys.has(id)) clusterKeys.set(id, vault.get(vaultName.sshKey(id)));
      const key = await clusterKeys.get(id);
      if (key === undefined) {
        throw new SlipwayError("ClusterKeyMissing", "The secret store lacks the key that logs in to the machines.", {
          remedy: `Bring the secret ${vaultName.sshKey(id)} back, or delete the cluster and restore it from a backup.`,
        });
      }
      conceal(key);
      return key;
    },
    serviceKeyFailed: (error) => void trial?.failures.push(error),
    serviceKeys: once(async () => {
      const stored = await serviceKeyIn(store).get("service");
      // The new key comes first: the old one may be retired while this step runs.
      const ids = trial ? [trial.keyId] : [stored?.next?.id, stored?.current.id].filter((id) => id !== undefined);
      const found = await Promise.all(
        ids.map((id) => context.once(`ssh key ${id}`, () => vault.get(vaultName.sshKey(id)))),
      );
      const keys = found.filter((key) => key !== undefined);
      for (const key of keys) conceal(key);
      if (keys.length > 0) return keys;
      throw new SlipwayError("ServiceKeyMissing", "The service has no SSH key of its own.", {
        remedy: 'Run "slipway ssh-key", and add what it prints to authorized_keys on the hosts.',
      });
    }),
    currentHostKey: async (host, pinned) =>
      (await accepted())?.find((change) => change.host === host && change.expected === pinned)?.presented ?? pinned,
  };
}

function once<T>(read: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= read();
    return result;
  };
}

export interface PublicKeyRecord {
  /** Names the private half in the secret store. */
  id: string;
  publicKey: string;
}

export interface ServiceKeyRecord {
  current: PublicKeyRecord;
  next?: PublicKeyRecord | undefined;
}

export const serviceKeyIn = (store: Store): Records<"service", ServiceKeyRecord> => store.recordsNamed("ssh-key");
const hostKeysIn = (store: Store): Records<"accepted", HostKeyChange[]> => store.recordsNamed("host-keys");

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
