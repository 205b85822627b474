import { SECRET_TYPES } from "../../../kinds/controlplane/secret.ts";
import type { Kind } from "../../../kinds/registry.ts";
import { asText, changing, each, inTurn, moving, type Reshape, resourceNode, without } from "../../reshape.ts";
import { isNull, type Node, nodeAt, textNode, withNodeAt } from "../../tree.ts";
import { lacking, Untranslatable } from "../values.ts";
import type { ResourceType } from "./type.ts";

interface Outline {
  token: string;
  kind: Kind;
  /** As it is in a link. */
  wireKind: string;
  toSpec: Reshape;
}

export function controlPlaneType({ wireKind, toSpec, ...outline }: Outline): ResourceType {
  const reshape = inTurn(without("name"), changing({ tags: each(asText) }), toSpec);
  return {
    ...outline,
    namePath: ["name"],
    translate: (properties, name) => resourceNode(outline.kind, name, reshape(properties), properties.origin),
    output(field, { name, origin }) {
      if (field === "name" || field === "id") return textNode(name(), origin);
      if (field === "selfLink") return textNode(`//${wireKind}/${name()}`, origin);
      return field === "secretLink" && wireKind === "secret" ? textNode(`cpln://secret/${name()}`, origin) : undefined;
    },
  };
}

/** The one of those fields that is set, if any, and the properties without all of them. */
export function takeChoice(properties: Node, fields: string[]): { chosen?: [string, Node]; rest: Node } {
  const [chosen, other] = fields.flatMap((field): [string, Node][] => {
    const node = nodeAt(properties, [field]);
    return node && !isNull(node) ? [[field, node]] : [];
  });
  if (chosen && other) {
    throw new Untranslatable(other[1].origin, `cannot be used together with ${chosen[0]}`, "Keep only one of the two.");
  }
  return { ...(chosen && { chosen }), rest: without(...fields)(properties) };
}

export const customLocation = controlPlaneType({
  token: "cpln:CustomLocation",
  kind: "ControlPlaneLocation",
  wireKind: "location",
  toSpec: moving({ cloudProvider: "provider" }),
});

const SECRET_FIELDS = new Map(
  SECRET_TYPES.map((type) => [type.replace(/-(.)/, (_match, letter: string) => letter.toUpperCase()), type]),
);

export const secret = controlPlaneType({
  token: "cpln:Secret",
  kind: "ControlPlaneSecret",
  wireKind: "secret",
  toSpec(properties) {
    const fields = [...SECRET_FIELDS.keys()];
    const { chosen, rest } = takeChoice(properties, fields);
    if (!chosen) throw lacking(properties, fields, "holds no data", `Give one of: ${fields.join(", ")}.`);
    const [field, data] = chosen;
    const typed = withNodeAt(rest, ["type"], textNode(SECRET_FIELDS.get(field) ?? field, data.origin));
    return withNodeAt(typed, ["data"], data);
  },
});
