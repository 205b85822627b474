import { isAbsolute, join, resolve } from "node:path";
import { nearest } from "../../values/suggest.ts";
import type { Diagnostics } from "../diagnostics.ts";
import { entriesOf } from "../reshape.ts";
import type { ReadContext } from "../spec-from.ts";
import { isNull, type Node, nodeAt, type Origin, textAt, textNode } from "../tree.ts";
import { ProgramConfig } from "./config.ts";
import { callIn, Expressions, type Reference, type Resolve } from "./expressions.ts";
import { folderOf, type Project } from "./project.ts";
import { findResourceType } from "./types/index.ts";
import { standIn, Untranslatable, VALUE_BYTES } from "./values.ts";

/** An entry of `resources`, as it was written. */
export interface Declaration {
  key: string;
  token: string;
  node: Node;
}

export interface LazyInput {
  origin: Origin;
  value(): Node;
}

/** What Pulumi calls them in a new project whose state is kept locally. */
const ASSUMED = { stack: "dev", organization: "organization" };

/** The names in a program. Each is evaluated when first needed, so what only skipped resources use never is. */
export class Scope {
  readonly config: ProgramConfig;
  readonly expressions: Expressions;
  readonly resources: ReadonlyMap<string, Declaration>;
  private readonly results = new Map<string, { value: Node; uses: Set<string> } | "evaluating">();
  private uses = new Set<string>();

  constructor(
    private readonly project: Project,
    { env = {}, readFile }: ReadContext,
    private readonly diagnostics: Diagnostics,
  ) {
    this.config = new ProgramConfig(project, env);
    this.expressions = new Expressions((reference, origin) => this.resolve(reference, origin), {
      pathOf: (path) => (isAbsolute(path) ? path : join(folderOf(project.program), path)),
      read: (path) => readFile?.(path),
    });
    const declared = entriesOf(nodeAt(project.program, ["resources"]));
    this.resources = new Map(declared.map(([key, node]) => [key, { key, token: textAt(node, ["type"]) ?? "", node }]));
  }

  /** Does the work, and tells which resources it referred to, also by way of variables. */
  watch<T>(work: () => T): { value: T; uses: Set<string> } {
    const outer = this.uses;
    this.uses = new Set();
    try {
      return { value: work(), uses: this.uses };
    } finally {
      this.uses = outer;
    }
  }

  inputsOf({ key, node }: Declaration): Map<string, LazyInput> {
    const written = nodeAt(node, ["properties"]);
    if (!written || isNull(written)) return new Map();
    const isPlain = written.type === "map" && !callIn(written);
    const properties = isPlain ? written : this.evaluateOnce(["properties", key], written);
    if (properties.type !== "map") {
      throw new Untranslatable(written.origin, "must be a mapping", 'Write its fields below it, as "name: value".');
    }
    this.expressions.budget.spend(properties.entries.size, written.origin);
    return new Map(
      entriesOf(properties).map(([name, field]) => {
        const value = (): Node => (isPlain ? this.evaluateOnce(["properties", key, name], field) : field);
        return [name, { origin: field.origin, value }];
      }),
    );
  }

  configValue(key: string, usedAt: Origin): Node {
    const evaluate = (node: Node): Node => this.expressions.evaluate(node);
    return this.once(["config", key], usedAt, () => this.config.get(key, usedAt, evaluate));
  }

  /** For a resource that gives none. With the stack in it, two stacks' resources are not taken for one. */
  defaultNameOf({ key, node }: Declaration): string {
    return [textAt(node, ["name"]) ?? key, this.project.stack.name ?? []].flat().join("-");
  }

  private resolve({ root, path }: Reference, origin: Origin): ReturnType<Resolve> {
    const [field, ...rest] = path;
    const resource = this.resources.get(root);
    if (resource) {
      this.uses.add(root);
      const value =
        field === undefined ? standIn("resource", root, origin) : this.outputOf(resource, `${field}`, origin);
      return { value, path: rest };
    }
    if (root === "pulumi") return { value: this.pulumiVariable(`${field}`, origin), path: rest };
    const variables = nodeAt(this.project.program, ["variables"]);
    const variable = nodeAt(variables, [root]);
    if (variable) return { value: this.evaluateOnce(["variables", root], variable), path };
    if (this.config.originOf(root)) return { value: this.configValue(root, origin), path };

    const names = [...this.resources.keys(), ...this.config.keys, ...entriesOf(variables).map(([key]) => key)];
    this.expressions.budget.spend(VALUE_BYTES * names.length, origin);
    const meant = nearest(root, names);
    const remedy = meant ? `Did you mean "${meant}"?` : `Define it, or write $\${ if this is not a reference.`;
    // The text around it may be a secret, and so may what only looks like a reference.
    const name = /^[\w:-]{1,63}$/.test(root) ? `"${root}"` : "a name";
    throw new Untranslatable(origin, `refers to ${name}, which is no resource, variable or config key here`, remedy);
  }

  private outputOf(resource: Declaration, field: string, origin: Origin): Node {
    const inputs = this.inputsOf(resource);
    const input = inputs.get(field);
    if (input) return input.value();
    const name = (): string => {
      const given = inputs.get("name");
      return given ? this.expressions.textOf(given.value()) : this.defaultNameOf(resource);
    };
    const output = findResourceType(resource)?.output?.(field, { key: resource.key, name, origin });
    if (output) return output;
    const message = `needs the ${field} of ${resource.key}, which is not known from the program`;
    throw new Untranslatable(origin, message, "Write the value itself, or take it from config.");
  }

  private pulumiVariable(name: string, origin: Origin): Node {
    const { name: project, stack, settings, program } = this.project;
    const known = new Map([
      ["project", project],
      ["stack", stack.name],
      ["organization", stack.organization],
      ["cwd", resolve(folderOf(program))],
      ["rootDirectory", resolve(folderOf(settings))],
    ]).get(name);
    if (known !== undefined) return textNode(known, origin);
    if (name !== "stack" && name !== "organization") {
      const remedy = name === "project" ? "Give the project a name." : "Write the value itself.";
      throw new Untranslatable(origin, `\${pulumi.${name}} is not known from the program`, remedy);
    }
    const message = `takes \${pulumi.${name}} to be "${ASSUMED[name]}"`;
    this.diagnostics.warn(origin, message, "If it is not, set PULUMI_STACK to ORGANIZATION/STACK.");
    return textNode(ASSUMED[name], origin);
  }

  private evaluateOnce(place: string[], node: Node): Node {
    return this.once(place, node.origin, () => this.expressions.evaluate(node));
  }

  private once(place: string[], origin: Origin, compute: () => Node): Node {
    const id = JSON.stringify(place);
    let result = this.results.get(id);
    if (result === "evaluating") throw new Untranslatable(origin, "depends on itself", "Break the cycle.");
    if (!result) {
      this.results.set(id, "evaluating");
      try {
        result = this.watch(compute);
      } finally {
        this.results.delete(id);
      }
      this.results.set(id, result);
    }
    this.expressions.budget.spend(result.uses.size, origin);
    for (const key of result.uses) this.uses.add(key);
    return result.value;
  }
}
