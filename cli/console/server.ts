import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { valueAt } from "../../schemas/values/path.ts";
import { CliError } from "../errors.ts";
import type { Connected } from "../service/connect.ts";
import { createApp } from "./app.ts";

export interface ConsoleServer {
  /** Holds the token, and with it the operator's rights over the routes that are forwarded. */
  link: string;
  stop(): void;
}

/** Port 0 takes any free one. */
export async function startConsole(connected: Connected, port = 0): Promise<ConsoleServer> {
  const token = randomBytes(24).toString("base64url");
  const app = await createApp(connected, token);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    const reason = valueAt(error, ["code"]) === "EADDRINUSE" ? "is in use" : "cannot be listened on";
    throw new CliError("PortTaken", `Port ${port} ${reason}.`, "Choose another, or leave --port out.");
  });
  return {
    link: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`,
    stop: () => server.close().closeAllConnections(),
  };
}
