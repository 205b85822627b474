import { changing, each } from "../reshape.ts";
import { isNull, mapNode, type Node, nodeAt, textNode, withNodeAt } from "../tree.ts";

/** Go cannot tell an empty value from a missing one, except in a map whose keys the author chooses. */
export function emptyAsNull(node: Node): Node {
  if (node.type === "scalar") return node.value === "" ? { ...node, value: null } : node;
  if (node.type === "list") return { ...node, items: node.items.map(emptyAsNull).filter((item) => !isNull(item)) };
  const isFreeForm = (key: string, child: Node): boolean =>
    ["config", "environment", "manifests"].includes(key) && child.type !== "scalar";
  return mapNode(
    [...node.entries].map(([key, child]) => [key, isFreeForm(key, child) ? child : emptyAsNull(child)]),
    node.origin,
  );
}

/** Rewrites whatever a k0sctl spec would mean differently, or not at all, in Slipway's own form. */
export const toOwnSpec = changing({
  hosts: each(toOwnHost),
  k0s: changing({ config: unlessEmpty }),
  options: changing({
    concurrency: withoutZeros(["limit", "uploads", "workerDisruptionPercent"]),
    drain: withoutZeros(["gracePeriod", "timeout", "skipWaitForDeleteTimeout"]),
  }),
});

function toOwnHost(host: Node): Node {
  return changing({
    ssh: toOwnSsh,
    openSSH: (openSSH) => unlessEmpty(withoutZeros(["port"])(openSSH)),
    winRM: (winRM) => unlessEmpty(changing({ port: unlessZero, bastion: toOwnSsh })(winRM)),
    localhost: toOwnLocalhost,
    environment: each((value) => (isNull(value) ? textNode("", value.origin) : value)),
    files: each(changing({ perm: toMode, dirPerm: toMode })),
  })(withWinRmSpelledRight(host));
}

function toOwnSsh(ssh: Node): Node | undefined {
  return unlessEmpty(changing({ port: unlessZero, bastion: toOwnSsh, options: unlessEmpty })(ssh));
}

/** k0sctl's README spells it `winrm`. */
function withWinRmSpelledRight(host: Node): Node {
  const winrm = nodeAt(host, ["winrm"]);
  if (!winrm || nodeAt(host, ["winRM"])) return host;
  return withNodeAt(withNodeAt(host, ["winrm"], undefined), ["winRM"], winrm);
}

/** One that is switched off is not a connection. */
function toOwnLocalhost(localhost: Node): Node | undefined {
  const isBare = localhost.type === "scalar" && typeof localhost.value === "boolean";
  const block = isBare ? mapNode([["enabled", localhost]], localhost.origin) : localhost;
  const enabled = nodeAt(block, ["enabled"]);
  return enabled?.type === "scalar" && enabled.value === false ? undefined : unlessEmpty(block);
}

/** A number is the mode itself, in whichever base it was written: 0644 and 420 are the same. */
function toMode(mode: Node): Node {
  if (mode.type !== "scalar" || typeof mode.value !== "number") return mode;
  const octal = mode.value.toString(8);
  // Like k0sctl, takes 644, which is 01204, for a typo. Left without a leading zero, it is refused by the schema.
  const isMeant = /^[4-7][0-7]{2}$/.test(octal) || (mode.value > 0 && /^0[0-7]+$/.test(mode.text));
  return textNode(isMeant ? `0${octal.padStart(3, "0")}` : String(mode.value), mode.origin);
}

function unlessZero(node: Node): Node | undefined {
  return node.type === "scalar" && /^(0|(0+(\.0+)?([hms]|[mun]s))+)$/.test(node.text) ? undefined : node;
}

function unlessEmpty(node: Node): Node | undefined {
  return node.type === "map" && node.entries.size === 0 ? undefined : node;
}

function withoutZeros(keys: string[]): (node: Node) => Node {
  return changing(Object.fromEntries(keys.map((key) => [key, unlessZero])));
}
