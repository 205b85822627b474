import { randomBytes } from "node:crypto";
import * as z from "zod";
import { ApiRefusal, ok, type SimulatedReply } from "../../reply.ts";
import { invalidAt } from "../errors.ts";
import { parse, text } from "../rules/common.ts";
import { poolNames } from "../rules/providers.ts";
import { requirePermission } from "../state.ts";
import { isReady, providerOf } from "../timeline.ts";
import { viewed } from "./objects.ts";
import { type CplnCall, type CplnRoute, route } from "./route.ts";

const NOT_READY = "The cluster is not ready";
const joinRequest = z.strictObject({ nodePoolName: text, ipAddress: text.optional() });

export const clusterRoutes: CplnRoute[] = [
  route("GET", "/mk8s/:name/-ready", (call) => {
    const ready = isReady(call, viewed(call, "mk8s"));
    if (!ready && call.settings.quirks.notReady === "error") throw new ApiRefusal(503, NOT_READY);
    return ok({ ready, message: ready ? "The cluster is ready" : NOT_READY });
  }),
  route("GET", "/mk8s/:name/-cacerts", (call) => {
    const cluster = viewed(call, "mk8s");
    return ok({ cacerts: isReady(call, cluster) ? call.kubernetes.authorityOf(cluster.object.id) : "" });
  }),
  route("POST", "/mk8s/:name/-join", (call) => joinScript(call, (command) => `#!/bin/bash\n${command}\n`)),
  route("POST", "/mk8s/:name/-cloudinit", (call) =>
    joinScript(call, (command) => `#cloud-config\nruncmd:\n  - ${command}\n`),
  ),
];

function joinScript(call: CplnCall, wrap: (command: string) => string): SimulatedReply {
  requirePermission(call, "mk8s", "edit");
  const cluster = viewed(call, "mk8s");
  const { nodePoolName, ipAddress } = parse(joinRequest, call.body);
  const { key, fields } = providerOf(cluster.object);
  if (ipAddress && key !== "hetzner" && key !== "linode") throw invalidAt("ipAddress", "is not allowed");
  if (!poolNames(fields).includes(nodePoolName)) throw invalidAt("nodePoolName", "is not a node pool of this cluster");
  if (!isReady(call, cluster)) throw new ApiRefusal(409, NOT_READY);
  // Harmless, should someone run it.
  const token = `simulated-join-${randomBytes(12).toString("hex")}`;
  return ok({ script: wrap(`echo "Would join ${call.name} in pool ${nodePoolName} with ${token}"`) });
}
