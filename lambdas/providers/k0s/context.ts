import type { Readable } from "node:stream";
import type { Archive, Backup } from "../../../schemas/api/backups.ts";
import type { Ports } from "../../engine/ports.ts";
import type { ActContext, ObserveContext } from "../../engine/provider.ts";
import type { SshContext } from "../../vendors/ssh/login.ts";
import type { Memo } from "./memo.ts";
import { idleBackups } from "./service/backups.ts";
import { type KeyTrial, sshAccess } from "./service/ssh-access.ts";

// What k0s needs of the service, beyond what every provider gets.

export interface HostContext extends SshContext {
  /** Newest first. */
  listBackups(): Promise<Backup[]>;
}

export interface HostActContext extends HostContext, ActContext<Memo> {
  openArchive(archive: Archive): Promise<Readable>;
  storeBackup(id: string, bytes: Readable): Promise<void>;
  deleteBackup(id: string): Promise<void>;
}

export function hostContext(ports: Ports, name: string, context: ObserveContext, trial?: KeyTrial): HostContext {
  const listBackups = (): Promise<Backup[]> => idleBackups(ports, { kind: "K0sCluster", name });
  return { ...context, ssh: sshAccess(ports, context, trial), listBackups };
}

export function hostActContext(ports: Ports, name: string, context: ActContext<Memo>): HostActContext {
  const { backups, uploads } = ports;
  const ref = { kind: "K0sCluster", name } as const;
  return {
    ...context,
    ...hostContext(ports, name, context),
    openArchive: (archive) => (typeof archive === "string" ? backups.open(ref, archive) : uploads.open(archive.upload)),
    storeBackup: (id, bytes) => backups.put(ref, id, bytes),
    deleteBackup: (id) => backups.delete(ref, id),
  };
}
