import { backupIdSchema, backupLinkSchema } from "./backups.ts";
import { pageOf } from "./bodies.ts";
import { heldWorkSchema } from "./held-work.ts";
import { cursor, ref } from "./parameters.ts";
import { route } from "./route.ts";

export const RECOVERY_ROUTES = {
  listHeldWork: route("GET", "/v1/pauses/all", "viewer", {
    summary: "List the resources that lifting the service's pause could change. A page may be empty, and have a next.",
    parameters: { cursor },
    status: 200,
    reply: pageOf(heldWorkSchema),
  }),
  downloadBackup: route("POST", "/v1/break-glass/{kind}/{name}/backups/{id}", "break-glass", {
    summary: "Get a short-lived URL of a backup, which holds the cluster's keys. That is logged, and sends an event.",
    parameters: { ...ref, id: backupIdSchema },
    status: 200,
    reply: backupLinkSchema,
  }),
} as const;
