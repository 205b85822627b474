import { formatRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { publish } from "../events.ts";
import { newOperationId } from "../ids.ts";
import { noteBreakGlass } from "../notifications/notices.ts";
import type { Ports } from "../ports.ts";
import type { AccessRequest } from "./ports.ts";

export interface BackupRequest extends Pick<AccessRequest, "cluster" | "person"> {
  backup: string;
}

/** An archive holds the cluster's CA keys, so this is a break-glass. Only the worker that keeps backups can answer. */
export async function linkToBackup(ports: Ports, { cluster, person, backup }: BackupRequest): Promise<string> {
  const { store, clock, log } = ports;
  const { kind, name } = cluster;
  const resource = formatRef(cluster);
  const labels = await lastLabelsOf(ports, cluster);
  const message = `${person} has downloaded the backup ${backup} of ${resource}, which holds its keys and Secrets.`;
  const at = clock.now();
  await store.journal.addAccess({
    id: newOperationId(at).replace("op-", "access-"),
    at,
    resource: { kind, name },
    labels,
    access: { type: "break-glass", requestedBy: person, person, role: "admin", via: "break-glass", backup },
  });
  log.info("Backup downloaded", { resource, backup, reader: person });
  await noteBreakGlass(ports, { kind, name, desired: { labels } }, person, message);
  await publish(ports, { kind, name, labels, person, message }, { resource });
  return await ports.backups.link(cluster, backup);
}

/** Backups outlive their cluster, and whoever was told of it by label should still be. */
async function lastLabelsOf({ store }: Ports, ref: Ref): Promise<Record<string, string>> {
  const last = (await store.resources.get(ref)) ?? (await store.operations.listFor(ref)).items[0];
  return last?.desired.labels ?? {};
}
