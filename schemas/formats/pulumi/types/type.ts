import type { Kind } from "../../../kinds/registry.ts";
import type { Findings } from "../../findings.ts";
import type { Node, Origin, ScalarNode } from "../../tree.ts";

/** How one type of Pulumi resource becomes one of Slipway's. */
export interface ResourceType {
  /** In its short form. */
  token: string;
  kind: Kind;
  /** Where in the properties the name is. */
  namePath: string[];
  /** Gives the whole resource. What it does not know it passes on, for the kind's schema to take or refuse. */
  translate(properties: Node, name: ScalarNode, findings: Findings): Node;
  /** An output that is no input, if it can be told without asking the provider. */
  output?(field: string, resource: { key: string; name(): string; origin: Origin }): Node | undefined;
}
