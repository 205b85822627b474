import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { problemResponse, statusOf } from "../../lambdas/api/problems.ts";
import { messageOf, SlipwayError } from "../../lambdas/engine/errors.ts";
import { sha256 } from "../../lambdas/engine/ids.ts";
import type { FolderUploads } from "./adapters/uploads.ts";
import { ATTACH_PATH } from "./attach.ts";

export const UPLOADS_PATH = "/embedded/uploads";

interface Parts {
  api: Hono;
  uploads: FolderUploads;
  token: string;
  /** Called for each attached client. What it returns is called when that client has gone. */
  onAttach(): () => void;
}

/** What API Gateway and S3 do for the deployed service: let in only those who may, and take uploads. */
export function createGateway({ api, uploads, token, onAttach }: Parts): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.put(`${UPLOADS_PATH}/:ticket`, async (http) => {
    await uploads.receive(http.req.param("ticket"), http.env.incoming);
    return http.body(null, 200);
  });

  app.use(async (http, next) => {
    const digest = (text: string): Buffer => Buffer.from(sha256(text));
    if (timingSafeEqual(digest(http.req.header("Authorization") ?? ""), digest(`Bearer ${token}`))) return next();
    const remedy = "Send the token from service.json in the service's folder, as a Bearer token or in SLIPWAY_TOKEN.";
    return problemResponse(401, new SlipwayError("Unauthorized", "The request lacks the service's token.", { remedy }));
  });

  // The reply never ends, so the connection closes exactly when the client goes, even if it is killed.
  app.get(ATTACH_PATH, ({ env: { outgoing } }) => {
    if (!outgoing.closed) outgoing.once("close", onAttach()).writeHead(200).flushHeaders();
    return RESPONSE_ALREADY_SENT;
  });

  app.all("*", (http) => api.fetch(http.req.raw));
  app.onError((error) =>
    error instanceof SlipwayError
      ? problemResponse(statusOf(error), error)
      : problemResponse(500, new SlipwayError("Internal", messageOf(error), { remedy: "Send it again." })),
  );
  return app;
}
