/**
 * The ports of a stand-in controller in the lab. All controllers serve one cluster's objects, which the test's process
 * holds, so connections to the API are passed on to its socket for this host.
 *
 * Usage: api-server SOCKET DATA_DIR PORT JOIN_PORT CERTIFIED_HOST...
 */
import { readFileSync } from "node:fs";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { issueServer } from "./certificates.ts";

const [socket, dataDir, port, joinPort, ...certifiedHosts] = process.argv.slice(2);

createServer({ noDelay: true }, (client) => pipeline(client, connect(socket!), client, () => client.destroy())).listen(
  Number(port),
  "0.0.0.0",
);

const authority = {
  cert: readFileSync(`${dataDir}/pki/ca.crt`, "utf8"),
  key: readFileSync(`${dataDir}/pki/ca.key`, "utf8"),
};
const identity = issueServer(authority, ["localhost", "127.0.0.1", ...certifiedHosts]);

// Tools check that the join API and etcd answer. Joining itself goes through the shared folder.
for (const answering of [Number(joinPort), 2380])
  createHttpsServer(identity, (_request, response) => response.writeHead(404).end()).listen(answering, "0.0.0.0");
