import { createHash } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import coerce from "semver/functions/coerce.js";
import type { ResourceView } from "../../schemas/api/bodies.ts";
import { LIMITS } from "../../schemas/api/limits.ts";
import { Diagnostics } from "../../schemas/formats/diagnostics.ts";
import type { SourcedResource } from "../../schemas/formats/index.ts";
import type { Bundle, SourcedObject } from "../../schemas/kinds/addon/bundle.ts";
import { refsIn, valueRefSchema, withRefs } from "../../schemas/kinds/addon/refs.ts";
import {
  type AddOnSpec,
  type Chart,
  isPrepared,
  type Manifest,
  type PreparedManifests,
} from "../../schemas/kinds/addon/spec.ts";
import { formatRef, KINDS, parseRef, type Ref } from "../../schemas/kinds/registry.ts";
import { type Resource, refOf } from "../../schemas/kinds/resource.ts";
import { valueAt } from "../../schemas/values/path.ts";
import { ClientError, hasStatus } from "../errors.ts";
import type { ClientContext } from "../io.ts";
import { refString } from "../refs.ts";
import { putUpload } from "../upload.ts";
import { AddOnFiles } from "./files.ts";
import { digestOfChart, Helm, type Release } from "./helm.ts";
import { renderChecked } from "./rendering.ts";

export interface AddOnOptions {
  /** What helm runs with. */
  env: NodeJS.ProcessEnv;
  /** All that are applied together. A cluster among them may be about to get another version. */
  resources: Resource[];
  /** Those of a reviewed plan, by add-on. A chart that makes up values would not render the same again. */
  renderings?: Record<string, PreparedManifests> | undefined;
}

const sha256 = (content: string): string => createHash("sha256").update(content).digest("hex");

/** For a saved plan. */
export function renderingsOf(prepared: { resource: Resource }[]): AddOnOptions["renderings"] {
  const entries = prepared.flatMap(({ resource }) => {
    const rendering = resource.kind === "AddOn" && renderingIn(resource.spec);
    return rendering ? [[refString(resource), rendering] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function renderingIn(spec: unknown): PreparedManifests | undefined {
  return (spec as AddOnSpec | undefined)?.manifests?.filter(isPrepared).find(({ chart }) => chart);
}

/** Turns add-ons' files and charts into objects that the service holds. Even a preview needs those. */
export class AddOnPreparer {
  readonly diagnostics = new Diagnostics();
  readonly #stored = new Map<string, Promise<ResourceView | undefined>>();
  readonly #bundles = new Map<string, string>();

  constructor(
    private readonly client: ClientContext,
    private readonly options: AddOnOptions,
  ) {}

  async prepare(addOn: SourcedResource): Promise<SourcedResource> {
    const { resource } = addOn;
    if (resource.kind !== "AddOn") return addOn;
    const files = new AddOnFiles(addOn, this.diagnostics);
    const { chart, manifests: written = [], ...spec } = files.spec;
    const manifests: Manifest[] = [];
    for (const [index, manifest] of written.entries()) {
      manifests.push(typeof manifest === "string" ? this.#fromFiles(manifest, await files.manifests(index)) : manifest);
    }
    try {
      if (chart) manifests.push(await this.#fromChart(resource, files, chart));
    } catch (error) {
      if (!(error instanceof ClientError && error.code === "UnusableChart")) throw error;
      files.refuse(["chart"], error.message, error.remedy);
    }
    return { ...addOn, resource: { ...resource, spec: { ...spec, manifests } } };
  }

  /** To be called once no file has a problem. */
  async upload(): Promise<void> {
    for (const [digest, text] of this.#bundles) {
      const content = Buffer.from(text);
      const request = { sha256: digest, size: content.length };
      const { target } = await this.client.api.call("requestManifestUpload", { body: request });
      if (target) await putUpload({ ...request, path: "An add-on's objects" }, target, content);
    }
  }

  /** Objects with references stay in the spec, where the service finds what the add-on depends on. */
  #fromFiles(source: string, all: SourcedObject[]): PreparedManifests {
    const plain = all.filter(({ object }) => refsIn(object).length === 0);
    const objects = all.filter((each) => !plain.includes(each)).map(({ object }) => object);
    return { source, ...(objects.length > 0 && { objects }), ...(plain.length > 0 && { upload: this.#bundle(plain) }) };
  }

  async #fromChart(resource: Resource, files: AddOnFiles, chart: Chart): Promise<PreparedManifests> {
    const { namespace, cluster } = files.spec;
    const layers = await files.valueLayers();
    const keys = [...new Set(refsIn(layers).map(({ ref }) => JSON.stringify(ref)))].sort();
    const refs = keys.map((key) => valueRefSchema.safeParse(JSON.parse(key)).data).filter((ref) => ref !== undefined);
    const path = chart.path === undefined ? undefined : resolve(files.pathAt(["chart", "path"]));
    const release: Release = {
      name: chart.release ?? resource.metadata.name,
      namespace,
      kubeVersion: await this.#versionOf(cluster),
      apiVersions: chart.apiVersions ?? [],
    };
    const origin = path ? await digestOfChart(path) : [chart.repository, chart.name, chart.version];
    const inputs = sha256(JSON.stringify([origin, release, layers]));

    const known = [
      this.options.renderings?.[refString(resource)],
      renderingIn((await this.#read(refOf(resource)))?.spec),
    ];
    const source = `chart ${chart.path ?? `${chart.name} ${chart.version}`}`;
    const upload = known.find((each) => each?.chart?.inputs === inputs)?.upload;
    if (upload) return { source, upload, chart: { inputs, refs } };

    const folder = await mkdtemp(join(tmpdir(), "slipway-chart-"));
    try {
      const helm = new Helm(this.options.env, folder);
      const local = path ?? (await helm.pull(chart));
      const objects = await renderChecked((textFor) => {
        const values = withRefs(layers, (ref) => textFor(keys.indexOf(JSON.stringify(ref))));
        return helm.template(local, release, values, this.diagnostics);
      }, refs);
      return { source, upload: this.#bundle(objects), chart: { inputs, refs } };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** The minor version that the cluster has or is about to get. A patch release renders nothing anew. */
  async #versionOf(cluster: string): Promise<string | undefined> {
    const ref = parseRef(cluster);
    if (ref === undefined) return undefined;
    const planned = this.options.resources.find((each) => refString(each) === formatRef(ref));
    const written = valueAt(planned?.spec, KINDS[ref.kind].versionField ?? []);
    const [newest] = [written, (await this.#read(ref))?.status.outputs.version]
      .flatMap((version) => (typeof version === "string" && coerce(version)) || [])
      .sort((a, b) => b.compare(a));
    return newest && `${newest.major}.${newest.minor}.0`;
  }

  #read(ref: Ref): Promise<ResourceView | undefined> {
    const stored =
      this.#stored.get(formatRef(ref)) ??
      this.client.api.call("getResource", ref).catch((error: unknown) => {
        if (!hasStatus(error, 404)) throw error;
        return undefined;
      });
    this.#stored.set(formatRef(ref), stored);
    return stored;
  }

  #bundle(objects: SourcedObject[]): string {
    const text = JSON.stringify({ format: 1, objects } satisfies Bundle);
    if (Buffer.byteLength(text) > LIMITS.manifestBytes) {
      const message = `the objects are larger than ${LIMITS.manifestBytes / 1024 ** 2} MiB`;
      this.diagnostics.problems.push({ file: objects[0]?.source, message, remedy: "Split them into several add-ons." });
    }
    this.#bundles.set(sha256(text), text);
    return sha256(text);
  }
}
