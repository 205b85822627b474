import type { HostKeyChange } from "../../../../schemas/api/host-keys.ts";
import type { Records, Store } from "../../../engine/ports.ts";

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
export const hostKeysIn = (store: Store): Records<"accepted", HostKeyChange[]> => store.recordsNamed("host-keys");
