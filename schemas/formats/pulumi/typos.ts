import { nearest, typoFor } from "../../values/suggest.ts";
import { type Node, nodeAt, textAt } from "../tree.ts";
import type { Declaration } from "./scope.ts";
import { packageOf, shortToken } from "./tokens.ts";
import { kubernetesCluster, POOL_TOKEN } from "./types/digitalocean.ts";
import { TYPES } from "./types/index.ts";
import { k0sCluster } from "./types/k0s.ts";

const TOKENS = [...TYPES.map(({ token }) => token), POOL_TOKEN];
const PACKAGES = [...new Set(TOKENS.map(packageOf))];

/** No other package has a type of these names. */
const UNIQUE = ["cpln:Mk8s", "cpln:Gvc"];

/** Slipway's own names for them. */
const KIND_TYPES: Record<string, string> = {
  Mk8sCluster: "Mk8s",
  ControlPlaneSecret: "Secret",
  ControlPlaneLocation: "CustomLocation",
};

const wordsOf = (token: string): string[] => shortToken(token).split(/\W+/);
const nameOf = (token: string): string => wordsOf(token).at(-1) ?? "";

/** The type that an unknown one is a typo of, if any. Were it skipped, its resource would be pruned. */
export function typeMeantBy(
  { token, node }: Declaration,
  others: ReadonlyMap<string, Declaration>,
): string | undefined {
  const provided = packageLike(nameOf(token));
  if (provided && typoFor(wordsOf(token)[0] ?? "", ["pulumi"])) return `pulumi:providers:${provided}`;
  const meant = packageLike(token.split(/[:./]/)[0] ?? "");
  const siblings = TOKENS.filter((known) => packageOf(known) === meant);
  const name = nearest(KIND_TYPES[nameOf(token)] ?? nameOf(token), siblings.map(nameOf));
  if (name) return `${meant}:${name}`;
  return UNIQUE.find((known) => nameOf(known) === nameOf(token)) ?? typeWith(nodeAt(node, ["properties"]), others);
}

/** A short name gets only one edit, or "eks" would count as a typo of "k0s". */
function packageLike(word: string): string | undefined {
  if (/^control-?plane$/i.test(word)) return "cpln";
  return (word.length > 4 ? nearest : typoFor)(word, PACKAGES);
}

/** Guesses the type from properties that only it has. */
function typeWith(properties: Node | undefined, others: ReadonlyMap<string, Declaration>): string | undefined {
  if (!properties) return undefined;
  if (nodeAt(properties, ["nodePool", "size"])) return kubernetesCluster.token;
  if (nodeAt(properties, ["spec", "hosts", 0, "role"])) return k0sCluster.token;
  const cluster = others.get(/^\$\{(.+)\.id\}$/.exec(textAt(properties, ["clusterId"]) ?? "")?.[1] ?? "");
  return nodeAt(properties, ["size"]) && nodeAt(cluster?.node, ["properties", "nodePool", "size"]) && POOL_TOKEN;
}
