import { basename, resolve } from "node:path";
import type { Diagnostics } from "../diagnostics.ts";
import type { Source } from "../source.ts";
import type { ReadContext } from "../spec-from.ts";
import { isNull, type Node, nodeAt } from "../tree.ts";
import { loadProject, type Project, STACK_FILE } from "./project.ts";
import { translateResources } from "./resources.ts";
import { Scope } from "./scope.ts";
import { attempt } from "./values.ts";

/** A program, a project file or a stack's file. */
export function isPulumi(document: Node): boolean {
  if (document.type !== "map" || document.entries.has("apiVersion") || document.entries.has("kind")) return false;
  return isProgramOrProject(document) || STACK_FILE.test(basename(document.origin.file ?? ""));
}

/** Its properties may hold k0sctl's apiVersion, by which k0sctl files are known. */
export function declaresK0sCluster({ text }: Source): boolean {
  return /\btype["']?[ \t]*:[ \t]*["']?k0s:[\w/:]{0,20}Cluster\b/.test(text);
}

function isProgramOrProject(document: Node): boolean {
  return nodeAt(document, ["runtime"]) !== undefined || nodeAt(document, ["resources"])?.type === "map";
}

/** Reads each program once, however many of its files it is given. */
export class PulumiReader {
  /** By its file, the line on which each program starts. */
  private readonly programs = new Map<string, number>();

  constructor(
    private readonly context: ReadContext,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** The resources in Slipway's own form, which are yet to be checked. */
  read(document: Node): Node[] {
    const { context, diagnostics } = this;
    if (!isProgramOrProject(document)) return [];
    const project = attempt(diagnostics, () => loadProject(document, context, diagnostics));
    if (!project) return [];
    const { file = "", line } = project.program.origin;
    const first = this.programs.get(resolve(file));
    if (first !== undefined && first !== line) {
      const message = `a file holds one Pulumi program, and this one has another on line ${first}`;
      diagnostics.refuse(project.program.origin, message, "Give each program a folder of its own.");
    }
    if (first !== undefined) return [];
    this.programs.set(resolve(file), line);
    this.nameUnreadSections(project);
    return translateResources(new Scope(project, context, diagnostics), diagnostics);
  }

  private nameUnreadSections({ program, stack }: Project): void {
    const sections: [Node | undefined, remedy: string][] = [
      [nodeAt(program, ["outputs"]), 'Use "slipway describe" and "slipway kubeconfig" instead.'],
      [nodeAt(program, ["components"]), "Move what Slipway should manage to resources."],
      [nodeAt(stack.settings, ["environment"]), "Put the config that it supplies in this file."],
    ];
    for (const [section, remedy] of sections) {
      if (section && !isNull(section)) this.diagnostics.warn(section.origin, "is not evaluated", remedy);
    }
  }
}
