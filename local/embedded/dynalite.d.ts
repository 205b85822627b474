declare module "dynalite" {
  import type { Server } from "node:http";

  export default function dynalite(options: { path?: string | undefined; createTableMs?: number }): Server;
}

declare module "dynalite/db/index.js" {
  /** Each write takes a callback last. */
  export type Database = Record<"put" | "del" | "batch", (...args: unknown[]) => void> & { open(): Promise<void> };

  const stores: { create(options: unknown): { db: Database } };
  export default stores;
}
