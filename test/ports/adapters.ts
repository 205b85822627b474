import type { Backups, Uploads, Vault, Workflows } from "../../lambdas/engine/ports.ts";
import type { Blobs } from "../../lambdas/engine/store/documents.ts";
import type { Table } from "../../lambdas/engine/store/table.ts";

/** One implementation of every port. Tests share it, and keep apart by using names of their own. */
export interface Adapters {
  table: Table;
  blobs: Blobs;
  uploads: Uploads;
  backups: Backups;
  vault: Vault;
  workflows: Workflows;
  /** The input of each execution of a machine so far. */
  inputsOf(machine: "reconcile" | "sweep"): Promise<unknown[]>;
}

export type Suite = (adapters: () => Adapters) => void;
