import type { Server } from "node:http";
import dynalite from "dynalite";
import stores, { type Database } from "dynalite/db/index.js";

/**
 * dynalite throws, where nobody can catch it, when its database does not open or a write fails. It has no hook for
 * either, so its database is taken as it is made.
 */
export async function openDynalite(path: string | undefined, onWriteFault: (error: Error) => void): Promise<Server> {
  const { create } = stores;
  let database: Database | undefined;
  stores.create = (options) => {
    const store = create(options);
    database = store.db;
    return store;
  };
  const server = dynalite({ path, createTableMs: 0 });
  stores.create = create;
  if (database === undefined) throw new Error("dynalite has made no database.");

  for (const name of ["put", "del", "batch"] as const) {
    const write = database[name];
    database[name] = (...args) => {
      const done = args.pop() as (error: Error | null) => void;
      write(...args, (error: Error | null) => {
        if (error) onWriteFault(error);
        // With a status, it is sent as a reply, and this one is not tried again.
        done(error && Object.assign(error, { statusCode: 400, body: { message: error.message } }));
      });
    };
  }
  await database.open();
  return server;
}
