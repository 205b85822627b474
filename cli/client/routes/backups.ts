import { type Archive, type Backup, backupSchema } from "../../../schemas/api/backups.ts";
import { type Operation, operationSchema } from "../../../schemas/api/bodies.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import { type Intent, optionsFor } from "./intent.ts";
import { pathOf, type Requests } from "./requests.ts";

/** A cluster's backups. */
export class Backups {
  constructor(private readonly requests: Requests) {}

  take(ref: Ref): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", pathOf("tasks/backup", ref));
  }

  restore(ref: Ref, intent: Intent, body: { from: Archive; resource: Resource | undefined }): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", pathOf("tasks/restore", ref), { ...optionsFor(intent), body });
  }

  /** Newest first. */
  list(ref: Ref): Promise<Backup[]> {
    return this.requests.list(backupSchema, pathOf("backups", ref));
  }

  async delete(ref: Ref, id: string): Promise<void> {
    await this.requests.send("DELETE", `${pathOf("backups", ref)}/${encodeURIComponent(id)}`);
  }
}
