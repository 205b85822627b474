import { digitalOceanCluster } from "../../digitalocean.ts";
import { changing, inTurn, listNode, moving, without } from "../../reshape.ts";
import { isNull, type Node, nodeAt, textNode, withNodeAt } from "../../tree.ts";
import type { Declaration } from "../scope.ts";
import { isOnlyRead, isToken } from "../tokens.ts";
import { lacking, standIn, standingFor, Untranslatable } from "../values.ts";
import type { ResourceType } from "./index.ts";

export const POOL_TOKEN = "digitalocean:KubernetesNodePool";

/** The provider takes these in any letter case. */
const inLowerCase = (node: Node): Node =>
  node.type === "scalar" && typeof node.value === "string"
    ? { ...node, value: node.value.toLowerCase(), text: node.text.toLowerCase() }
    : node;

const toOwnSpec = inTurn(
  moving({ ssos: "sso" }),
  changing({
    version(version) {
      const wanted = standingFor("version", version);
      return wanted === undefined ? version : textNode(wanted, version.origin);
    },
    region: inLowerCase,
    maintenancePolicy: changing({ day: inLowerCase }),
    sso: (list) => (list.type === "list" && list.items.length <= 1 ? list.items[0] : list),
  }),
  without("nodePool"),
);

export const kubernetesCluster: ResourceType = {
  token: "digitalocean:KubernetesCluster",
  kind: "DigitalOceanCluster",
  namePath: ["name"],

  translate(properties, name) {
    const { origin } = properties;
    const [pool, more] = [nodeAt(properties, ["nodePool"]), nodeAt(properties, ["nodePools"])];
    if (more)
      throw new Untranslatable(
        more.origin,
        "is not a known field",
        `Use nodePool, and a ${POOL_TOKEN} for each other pool.`,
      );
    if (!pool || isNull(pool))
      throw lacking(properties, ["nodePool"], "has no nodePool", "Add one, with a name, a size and a nodeCount.");
    const spec = withNodeAt(toOwnSpec(properties), ["nodePools"], listNode([pool], pool.origin));
    return digitalOceanCluster(name.text, spec, origin);
  },

  output(field, { key, name, origin }) {
    if (field === "name") return textNode(name(), origin);
    return field === "id" ? standIn("clusterId", key, origin) : undefined;
  },
};

export function isPool({ token, node }: Declaration): boolean {
  return isToken(token, POOL_TOKEN) && !isOnlyRead(node);
}

/** A pool as an item of `nodePools`, and the key of the cluster whose list that is. */
export function toPool(properties: Node, defaultName: string): { clusterKey: string; pool: Node } {
  const id = nodeAt(properties, ["clusterId"]);
  const clusterKey = standingFor("clusterId", id);
  if (clusterKey === undefined) {
    const remedy = `Slipway manages a pool as part of its cluster: declare that here, and write clusterId: \${NAME.id}.`;
    throw lacking(id ?? properties, ["clusterId"], "names no cluster of this program", remedy);
  }
  const name = nodeAt(properties, ["name"]) ?? textNode(defaultName, properties.origin);
  return { clusterKey, pool: withNodeAt(without("clusterId")(properties), ["name"], name) };
}
