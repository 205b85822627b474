import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Diagnostics } from "./diagnostics.ts";
import { isK0sctl, type K0sctlSurroundings, readK0sctl } from "./k0sctl/read.ts";
import type { EnvVariables } from "./k0sctl/substitute.ts";
import { decode } from "./source.ts";
import { type Node, nodeAt, textAt, withNodeAt } from "./tree.ts";

export interface ReadContext extends K0sctlSurroundings {
  /** The variables that a k0sctl file may use, and those that choose a Pulumi stack and its config. */
  env?: EnvVariables;
  /** Gives a file that another one names, or undefined if it cannot be read. */
  readFile?: (path: string) => Uint8Array | undefined;
  /** The names in a folder, or none if it cannot be read. */
  listFolder?: (path: string) => string[];
  /** The same for every path that links make lead to one file. */
  realPath?: (path: string) => string;
  /** Collects the files that a `specFrom` names. Each is part of a resource, and no second cluster on the same hosts. */
  included?: Set<string>;
}

/** Replaces a resource's `specFrom` with the spec in that file. Undefined if there is none to be had. */
export function resolveSpecFrom(resource: Node, context: ReadContext, diagnostics: Diagnostics): Node | undefined {
  const { readFile } = context;
  const origin = nodeAt(resource, ["specFrom"])?.origin;
  if (!origin) return resource;
  const refuse = (message: string, remedy: string): undefined => diagnostics.refuse(origin, message, remedy);

  const path = textAt(resource, ["specFrom"]);
  if (!readFile) return refuse("names a file, which only the CLI can read", "Send the spec itself, or use the CLI.");
  if (nodeAt(resource, ["spec"])) return refuse("cannot be used together with spec", "Keep only one of the two.");
  if (!path) return refuse("must be a path", "Name a k0sctl file, as in ./k0sctl.yaml.");

  const file = isAbsolute(path) ? path : join(dirname(origin.file ?? "."), path);
  const bytes = readFile(file);
  if (!bytes) return refuse(`${file} cannot be read`, "Check the path, which is relative to this file.");
  const source = decode(bytes, file, diagnostics);
  if (!source) return undefined;
  if (!isK0sctl(source)) return refuse(`${file} is not a k0sctl file`, "Name a k0sctl file, or write spec here.");

  const included = readK0sctl(source, context, diagnostics);
  if (!included) return undefined;
  const kind = textAt(included, ["kind"]);
  if (textAt(resource, ["kind"]) !== kind) return refuse(`holds the spec of a ${kind}`, `Set kind to ${kind}.`);
  context.included?.add(resolve(file));
  return withNodeAt(withNodeAt(resource, ["specFrom"], undefined), ["spec"], nodeAt(included, ["spec"]));
}
