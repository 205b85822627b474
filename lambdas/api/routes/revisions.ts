import * as z from "zod";
import { pageOf } from "../../../schemas/api/bodies.ts";
import { revisionDocumentSchema, revisionSchema } from "../../../schemas/api/revisions.ts";
import { listRevisions, readRevision } from "../../engine/requests/revisions.ts";
import { type Route, refParam, valid } from "../route.ts";

export const revisionRoutes: Route[] = [
  {
    method: "get",
    path: "/v1/resources/{kind}/{name}/revisions",
    summary: "List a resource's revisions, newest first.",
    status: 200,
    reply: pageOf(revisionSchema),
    handle: async (call) => ({ items: await listRevisions(call.ports, refParam(call)) }),
  },
  {
    method: "get",
    path: "/v1/resources/{kind}/{name}/revisions/{number}",
    summary: "Read a revision, as a resource that can be submitted again.",
    status: 200,
    reply: revisionDocumentSchema,
    handle: (call) =>
      readRevision(call.ports, refParam(call), valid(z.int().min(1), Number(call.http.req.param("number")), "number")),
  },
];
