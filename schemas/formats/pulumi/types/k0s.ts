import { PEM_FIELDS } from "../../../kinds/k0s/winrm.ts";
import { K0SCTL_API_VERSION, translateCluster } from "../../k0sctl/read.ts";
import { asText, changing, each, entriesOf, inTurn, moving, type Reshape } from "../../reshape.ts";
import { mapNode, type Node, nodeAt, textNode, withNodeAt } from "../../tree.ts";
import { standingFor } from "../values.ts";
import type { ResourceType } from "./index.ts";

/** A `key` that is read from a file becomes `keyPath`, and so keeps the rules for opening and sending keys. */
function fileAsPath(field: string): Reshape {
  const pathField = `${field}Path`;
  return (block) => {
    const path = standingFor("file", nodeAt(block, [field]));
    if (path === undefined || nodeAt(block, [pathField])) return block;
    const withPath = changing({ [field]: ({ origin }) => textNode(path, origin) })(block);
    return moving({ [field]: pathField })(withPath);
  };
}

function toOwnSsh(ssh: Node): Node {
  return changing({ bastion: toOwnSsh })(fileAsPath("key")(ssh));
}

const toOwnHost = changing({
  ssh: toOwnSsh,
  winRM: inTurn(...PEM_FIELDS.map(fileAsPath), changing({ bastion: toOwnSsh })),
  // A mode is text here, where k0sctl would take 0644 for a number.
  files: each(changing({ perm: asText, dirPerm: asText })),
});

/** Its properties are a k0sctl document, whose envelope may be left out. */
export const k0sCluster: ResourceType = {
  token: "k0s:Cluster",
  kind: "K0sCluster",
  namePath: ["metadata", "name"],

  translate(properties, name, diagnostics) {
    const { origin } = properties;
    const envelope = { apiVersion: textNode(K0SCTL_API_VERSION, origin), kind: textNode("Cluster", origin) };
    const document = mapNode([...Object.entries(envelope), ...entriesOf(properties)], origin);
    const reshaped = changing({ spec: changing({ hosts: each(toOwnHost) }) })(document);
    return translateCluster(withNodeAt(reshaped, ["metadata", "name"], name), [], diagnostics);
  },
};
