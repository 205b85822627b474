import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";

/** Returns the server's URL. Port 0 takes any free one. */
export async function listenOnLoopback(server: Server, port = 0): Promise<string> {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function closeNow(server: Server): Promise<void> {
  const closed = promisify(server.close).call(server);
  server.closeAllConnections();
  await closed;
}
