import { createHash, timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { ApiError } from "../../client/errors.ts";

const OPEN_THE_LINK = 'Open the whole link that "slipway console" printed. Each start makes a new one.';

/** The page runs only its own files, talks only to this server, and cannot be framed or turn text into markup. */
export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

/** Another site can make its own name resolve to loopback, but the browser then still sends that name as the Host. */
export const ownSiteOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = ({ req, env }, next) => {
  const { host, origin } = req.header();
  const ownHosts = ["127.0.0.1", "localhost"].map((name) => `${name}:${env.incoming.socket.localPort}`);
  if (host === undefined || !ownHosts.includes(host)) {
    const detail = "The console answers only under its own address.";
    throw new ApiError({ status: 403, code: "WrongHost", detail, remedy: OPEN_THE_LINK });
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    const detail = "The console answers only its own page.";
    throw new ApiError({ status: 403, code: "WrongOrigin", detail, remedy: OPEN_THE_LINK });
  }
  return next();
};

/** In a header, not a cookie: browsers send a host's cookies to every port of it. */
export function requireToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digest(`Bearer ${token}`);
  return ({ req }, next) => {
    if (timingSafeEqual(digest(req.header("authorization") ?? ""), expected)) return next();
    const detail = "This page lacks the console's token, or has that of an earlier start.";
    throw new ApiError({ status: 401, code: "WrongConsoleToken", detail, remedy: OPEN_THE_LINK });
  };
}
