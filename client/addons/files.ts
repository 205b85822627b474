import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname, isAbsolute, join } from "node:path";
import { glob } from "tinyglobby";
import { readManifests } from "../../schemas/formats/addons.ts";
import type { Diagnostics } from "../../schemas/formats/diagnostics.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import { decode, readUpToLimit, type Source } from "../../schemas/formats/source.ts";
import { toValue } from "../../schemas/formats/value.ts";
import { parseYaml } from "../../schemas/formats/yaml.ts";
import type { SourcedObject } from "../../schemas/kinds/addon/bundle.ts";
import { malformedRefs } from "../../schemas/kinds/addon/refs.ts";
import type { AddOnSpec } from "../../schemas/kinds/addon/spec.ts";
import { type Path, valueAt } from "../../schemas/values/path.ts";

/** The files that one add-on names. What is wrong with them goes to `diagnostics`. */
export class AddOnFiles {
  readonly spec: AddOnSpec;

  constructor(
    private readonly addOn: SourcedResource,
    readonly diagnostics: Diagnostics,
  ) {
    this.spec = addOn.resource.spec as AddOnSpec;
  }

  /** The path in a field of the spec, which is relative to the add-on's own file. */
  pathAt(field: Path): string {
    const path = String(valueAt(this.spec, field));
    return isAbsolute(path) ? path : join(dirname(this.addOn.locate(["spec", ...field]).file ?? "."), path);
  }

  refuse(field: Path, message: string, remedy: string): undefined {
    this.diagnostics.problems.push({ ...this.addOn.locate(["spec", ...field]), message, remedy });
  }

  /** Each is named as the spec names it, so that what is stored does not depend on where the command ran. */
  async manifests(index: number): Promise<SourcedObject[]> {
    const field = ["manifests", index];
    const [path, written] = [this.pathAt(field), String(valueAt(this.spec, field))];
    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    const names = isFolder ? await glob("**/*.{yaml,yml,json}", { cwd: path, caseSensitiveMatch: false }) : [""];
    const faults = this.diagnostics.problems.length;
    const objects: SourcedObject[] = [];
    for (const name of names.sort()) {
      const file = await this.#read(field, join(path, name));
      const source = name ? `${written.replace(/\/$/, "")}/${name}` : written;
      objects.push(...(file ? readManifests(file, this.diagnostics) : []).map(({ object }) => ({ source, object })));
    }
    // An empty file is most often a command that failed, and applying it would prune everything.
    if (objects.length === 0 && this.diagnostics.problems.length === faults) {
      this.refuse(field, `${path} holds no Kubernetes object`, "Put some in it, or take it out of the list.");
    }
    return objects;
  }

  /** The chart's values, from the weakest to the strongest. */
  async valueLayers(): Promise<unknown[]> {
    const { valuesFiles = [], values = {} } = this.spec.chart ?? {};
    const layers: unknown[] = [];
    for (const index of valuesFiles.keys()) {
      const field = ["chart", "valuesFiles", index];
      const file = await this.#read(field, this.pathAt(field));
      for (const document of file ? parseYaml(file, "go-1.1", this.diagnostics) : []) {
        if (document.type !== "map")
          this.diagnostics.refuse(document.origin, "values must be a mapping", 'Write them as "name: value".');
        layers.push(toValue(document));
        this.diagnostics.refuseFields(document, malformedRefs(layers.at(-1)));
      }
    }
    return [...layers, values];
  }

  /** Reads them all, for their problems. */
  async check(): Promise<void> {
    await this.valueLayers();
    for (const [index, manifest] of (this.spec.manifests ?? []).entries()) {
      if (typeof manifest === "string") await this.manifests(index);
    }
  }

  async #read(field: Path, path: string): Promise<Source | undefined> {
    try {
      return decode(await readUpToLimit(createReadStream(path)), path, this.diagnostics);
    } catch (error) {
      const code = valueAt(error, ["code"]);
      const isUrl = /^https?:/.test(String(valueAt(this.spec, field)));
      const remedy = isUrl ? "Download it, and name the file." : "Check the path, which is relative to this file.";
      return this.refuse(field, `${path} ${code === "ENOENT" ? "does not exist" : `cannot be read (${code})`}`, remedy);
    }
  }
}
