import type { Kind } from "../../../kinds/registry.ts";
import type { Diagnostics } from "../../diagnostics.ts";
import type { Node, Origin, ScalarNode } from "../../tree.ts";
import type { Declaration } from "../scope.ts";
import { isOnlyRead, isToken, packageOf } from "../tokens.ts";
import { customLocation, gvc, mk8s, secret } from "./controlplane.ts";
import { kubernetesCluster } from "./digitalocean.ts";
import { k0sCluster } from "./k0s.ts";

/** How one type of Pulumi resource becomes one of Slipway's. */
export interface ResourceType {
  /** In its short form. */
  token: string;
  kind: Kind;
  /** Where in the properties the name is. */
  namePath: string[];
  /** Gives the whole resource. What it does not know it passes on, for the kind's schema to take or refuse. */
  translate(properties: Node, name: ScalarNode, diagnostics: Diagnostics): Node;
  /** An output that is no input, if it can be told without asking the provider. */
  output?(field: string, resource: { key: string; name(): string; origin: Origin }): Node | undefined;
}

export const TYPES = [kubernetesCluster, k0sCluster, mk8s, gvc, customLocation, secret];

export function findResourceType({ token, node }: Declaration): ResourceType | undefined {
  return isOnlyRead(node) ? undefined : TYPES.find((type) => isToken(token, type.token));
}

export function isUsedPackage(name: string | undefined): boolean {
  return TYPES.some(({ token }) => packageOf(token) === name);
}
