/**
 * The Kubernetes API of a stand-in controller in the lab: enough for the real `kubectl get nodes`, over mutual TLS.
 * It asks the stand-in program for every answer, so the rules live in one place.
 *
 * Usage: api-server K0S DATA_DIR PORT JOIN_PORT CERTIFIED_HOST...
 */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { TLSSocket } from "node:tls";
import { issueServer } from "./certificates.ts";

interface Node {
  metadata: { name: string; labels: Record<string, string> };
  spec: { unschedulable?: boolean };
  status: { conditions: { type: string; status: string }[]; nodeInfo: { kubeletVersion: string } };
}

class Failure extends Error {
  constructor(
    readonly code: number,
    readonly reason: string,
    message = reason,
  ) {
    super(message);
  }
}

const [k0s, dataDir, port, joinPort, ...certifiedHosts] = process.argv.slice(2);

const resource = (name: string, kind: string) => ({ name, kind, namespaced: false, verbs: ["get", "list"] });
const DISCOVERY: Record<string, object> = {
  "/version": { major: "1", minor: "34", gitVersion: "v1.34.3+k0s" },
  "/api": { kind: "APIVersions", versions: ["v1"] },
  "/apis": { kind: "APIGroupList", apiVersion: "v1", groups: [] },
  "/api/v1": {
    kind: "APIResourceList",
    groupVersion: "v1",
    resources: [resource("nodes", "Node"), resource("namespaces", "Namespace")],
  },
};

function get(...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(k0s!, ["kubectl", "get", ...args], { encoding: "utf8" });
  if (status === 0) return stdout;
  const notFound = /\(NotFound\): (.*)/.exec(stderr);
  throw notFound ? new Failure(404, "NotFound", notFound[1]) : new Failure(503, "ServiceUnavailable", stderr.trim());
}

function table(nodes: Node[]): object {
  const cells = ({ metadata, spec, status }: Node) => [
    metadata.name,
    (status.conditions.some((condition) => condition.type === "Ready" && condition.status === "True")
      ? "Ready"
      : "NotReady") + (spec.unschedulable ? ",SchedulingDisabled" : ""),
    "node-role.kubernetes.io/control-plane" in metadata.labels ? "control-plane" : "<none>",
    "1m",
    status.nodeInfo.kubeletVersion,
  ];
  return {
    apiVersion: "meta.k8s.io/v1",
    kind: "Table",
    columnDefinitions: ["Name", "Status", "Roles", "Age", "Version"].map((name) => ({ name, type: "string" })),
    rows: nodes.map((node) => ({ cells: cells(node), object: node })),
  };
}

function answer(path: string, wantsTable: boolean): string | object {
  if (path === "/readyz") return get("--raw=/readyz");
  if (path === "/api/v1/namespaces/kube-system") return get("namespace", "kube-system", "-o", "json");
  if (path === "/api/v1/nodes") {
    const list = JSON.parse(get("nodes", "-o", "json"));
    return wantsTable ? table(list.items) : { ...list, kind: "NodeList" };
  }
  const name = /^\/api\/v1\/nodes\/(\w[\w.-]*)$/.exec(path)?.[1];
  if (name) {
    const node = JSON.parse(get("node", name, "-o", "json"));
    return wantsTable ? table([node]) : node;
  }
  if (DISCOVERY[path]) return DISCOVERY[path];
  throw new Failure(404, "NotFound", "the server could not find the requested resource");
}

const authority = {
  cert: readFileSync(`${dataDir}/pki/ca.crt`, "utf8"),
  key: readFileSync(`${dataDir}/pki/ca.key`, "utf8"),
};
const identity = issueServer(authority, ["localhost", "127.0.0.1", ...certifiedHosts]);

createServer({ ...identity, ca: authority.cert, requestCert: true, rejectUnauthorized: false }, (request, response) => {
  response.setHeader("content-type", "application/json");
  try {
    if (!(request.socket as TLSSocket).authorized) throw new Failure(401, "Unauthorized");
    if (request.method !== "GET") throw new Failure(405, "MethodNotAllowed", "the stand-in's API is read-only");
    const body = answer(request.url!.split("?")[0]!, request.headers.accept?.includes("as=Table") ?? false);
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { code, reason, message } = error;
    response.statusCode = code;
    response.end(JSON.stringify({ apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message }));
  }
}).listen(Number(port), "0.0.0.0");

// Tools check that the join API and etcd answer. Joining itself goes through the shared folder.
for (const answering of [Number(joinPort), 2380])
  createServer(identity, (_request, response) => response.writeHead(404).end()).listen(answering, "0.0.0.0");
