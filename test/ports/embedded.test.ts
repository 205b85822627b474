import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { beforeAll } from "vitest";
import { folderBackups, folderBlobs, folderVault } from "../../local/embedded/adapters/folders.ts";
import { openLevelTable } from "../../local/embedded/adapters/table.ts";
import { folderUploads } from "../../local/embedded/adapters/uploads.ts";
import { LocalWorkflows } from "../../local/embedded/adapters/workflows.ts";
import { createGateway, UPLOADS_PATH } from "../../local/embedded/gateway.ts";
import { closeNow, listenOnLoopback } from "../../local/listen.ts";
import type { Adapters } from "./adapters.ts";
import { describePorts } from "./suites.ts";

let adapters: Adapters;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "slipway-ports-"));
  const level = await openLevelTable(join(folder, "table"));
  const uploads = folderUploads(join(folder, "uploads"), (ticket) => `${url}${UPLOADS_PATH}/${ticket}`);
  const gateway = createGateway({ api: new Hono(), uploads, token: "unused", onAttach: () => () => {} });
  const server = createServer(getRequestListener(gateway.fetch, { overrideGlobalObjects: false }));
  const url = await listenOnLoopback(server);

  const inputs = { reconcile: [] as unknown[], sweep: [] as unknown[] };
  const workflows = new LocalWorkflows(
    async ({ step, input }) => {
      inputs[step === "claim" ? "reconcile" : "sweep"].push(input);
      // Ends either machine after its first step.
      return { next: "done", batches: [] };
    },
    undefined,
    (error) => {
      throw error;
    },
  );

  adapters = {
    table: level.table,
    blobs: folderBlobs(join(folder, "documents")),
    vault: folderVault(join(folder, "secrets")),
    uploads,
    backups: folderBackups(join(folder, "backups")),
    workflows,
    inputsOf: (machine) => workflows.idle().then(() => inputs[machine]),
  };
  return async () => {
    await Promise.all([level.close(), closeNow(server)]);
    rmSync(folder, { recursive: true, force: true });
  };
});

describePorts(() => adapters);
