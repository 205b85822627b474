import { backupIdSchema, backupSchema, restoreRequestSchema } from "../../../schemas/api/backups.ts";
import { pageOf } from "../../../schemas/api/bodies.ts";
import { deleteBackup, listBackups, requestBackup, submitRestore } from "../../providers/k0s/service/backups.ts";
import { jsonBody, type Route, refParam, valid } from "../route.ts";
import { accepted, DRY_RUN, follow, resourceIn, submissionOf, switchOf } from "../submissions.ts";

export const backupRoutes: Route[] = [
  {
    ...accepted,
    method: "post",
    path: "/v1/tasks/backup/{kind}/{name}",
    summary: "Back a cluster up.",
    handle: async (call) => follow(call, (await requestBackup(call.ports, refParam(call), call.caller)).id),
  },
  {
    ...accepted,
    method: "post",
    path: "/v1/tasks/restore/{kind}/{name}",
    summary: "Build a cluster anew from a backup. Wiping its hosts needs approval. Honours If-Match.",
    query: DRY_RUN,
    body: restoreRequestSchema,
    async handle(call) {
      const submission = submissionOf(call, switchOf(call, "dryRun"));
      const { from, resource } = await jsonBody(call, restoreRequestSchema);
      const request = { from, resource: resource && resourceIn(call, Buffer.from(JSON.stringify(resource))) };
      return follow(call, (await submitRestore(call.ports, refParam(call), request, submission)).id);
    },
  },
  {
    method: "get",
    path: "/v1/backups/{kind}/{name}",
    summary: "List a cluster's backups, newest first. They outlive the cluster.",
    status: 200,
    reply: pageOf(backupSchema),
    handle: async (call) => ({ items: await listBackups(call.ports, refParam(call)) }),
  },
  {
    method: "delete",
    path: "/v1/backups/{kind}/{name}/{id}",
    summary: "Delete a backup.",
    status: 204,
    handle: (call) =>
      deleteBackup(call.ports, refParam(call), valid(backupIdSchema, call.http.req.param("id"), "id"), call.caller),
  },
];
