import { isNull, type Node, nodeAt } from "../tree.ts";

/** `cpln:Gvc`, `cpln:index:Gvc` and `cpln:index/gvc:Gvc` all give the first. Other tokens stay as they are. */
export function shortToken(token: string): string {
  return token.replace(/^([^:]+):index(?:\/(\w+):(?=\2$)|:)/i, "$1:");
}

export function isToken(written: string, short: string): boolean {
  return shortToken(written).toLowerCase() === short.toLowerCase();
}

export function packageOf(token: string): string {
  return token.split(":")[0] ?? "";
}

/** The package that a resource of this type configures, if it is a provider. */
export function providedBy(token: string): string | undefined {
  return /^pulumi:providers:(.+)/.exec(token)?.[1];
}

/** A resource with `get` is one that the program reads, and does not manage. */
export function isOnlyRead(declaration: Node): boolean {
  const lookup = nodeAt(declaration, ["get"]);
  return lookup !== undefined && !isNull(lookup);
}
