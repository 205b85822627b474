import { isMarkTag, isSystemTag } from "../kinds/digitalocean/fields.ts";
import { toDnsLabel } from "../values/dns-label.ts";
import { typoFor } from "../values/suggest.ts";
import type { Diagnostics } from "./diagnostics.ts";
import { changing, each, inCamelCase, inTurn, listNode, moving, resourceNode, without } from "./reshape.ts";
import { type Node, nodeAt, type Origin, textAt, textNode, withNodeAt } from "./tree.ts";
import { refuseTypos } from "./typos.ts";

/** The body of `POST /v2/kubernetes/clusters`, which says nowhere what it is. */
export function isClusterRequest(document: Node): boolean {
  if (document.type !== "map" || ["apiVersion", "kind"].some((key) => document.entries.has(key))) return false;
  return typoFor("node_pools", [...document.entries.keys()]) !== undefined;
}

export function readClusterRequest(request: Node, diagnostics: Diagnostics): Node[] {
  if (refuseTypos(request, ["name"], diagnostics)) return [];
  const name = textAt(request, ["name"]);
  if (name) return [digitalOceanCluster(name, toOwnSpec(request), request.origin)];
  diagnostics.refuseFields(request, [{ path: ["name"], message: "is required", remedy: "Add the cluster's name." }]);
  return [];
}

/** DigitalOcean allows names that Slipway does not. Such a name stays in the spec. */
export function digitalOceanCluster(name: string, spec: Node, origin: Origin): Node {
  const label = textNode(toDnsLabel(name), nodeAt(spec, ["name"])?.origin ?? origin);
  const given = label.text === name ? undefined : textNode(name, label.origin);
  return resourceNode("DigitalOceanCluster", label, withNodeAt(spec, ["name"], given), origin);
}

function withoutOthersTags(tags: Node): Node {
  if (tags.type !== "list") return tags;
  const isOwn = (tag: Node): boolean => tag.type !== "scalar" || !(isSystemTag(tag.text) || isMarkTag(tag.text));
  return listNode(tags.items.filter(isOwn), tags.origin);
}

// What the server adds is left out, so that a cluster that was read from the API works too.
const toOwnPool = inTurn(
  without("id", "nodes"),
  inCamelCase,
  moving({ count: "nodeCount" }),
  changing({ tags: withoutOthersTags }),
);

const toOwnSpec = inTurn(
  without("id", "ipv4", "endpoint", "status", "created_at", "updated_at"),
  inCamelCase,
  moving({
    rdmaSharedDevPlugin: "rdmaSharedDevicePlugin",
    registryEnabled: "registryIntegration",
    clusterAutoscalerConfiguration: "clusterAutoscalerConfigurations",
  }),
  changing({
    tags: withoutOthersTags,
    nodePools: each(toOwnPool),
    maintenancePolicy: inTurn(without("duration"), inCamelCase),
    controlPlaneFirewall: inCamelCase,
    sso: inCamelCase,
    clusterAutoscalerConfigurations: (settings) => listNode([inCamelCase(settings)], settings.origin),
  }),
);
