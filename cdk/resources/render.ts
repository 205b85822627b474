import { createHash } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { AddOnFiles } from "../../client/addons/files.ts";
import { digestOfChart, Helm } from "../../client/addons/helm.ts";
import { renderChecked } from "../../client/addons/rendering.ts";
import { ClientError } from "../../client/errors.ts";
import { LIMITS } from "../../schemas/api/limits.ts";
import type { Problem } from "../../schemas/api/problem.ts";
import { Diagnostics } from "../../schemas/formats/diagnostics.ts";
import { type Bundle, placeholder, type SourcedObject, secretValue } from "../../schemas/kinds/addon/bundle.ts";
import { titleOf } from "../../schemas/kinds/addon/objects.ts";
import { refsIn, type ValueRef, withRefs } from "../../schemas/kinds/addon/refs.ts";
import { type Chart, type PreparedManifests, secretKeysOf } from "../../schemas/kinds/addon/spec.ts";
import type { Resource } from "../../schemas/kinds/resource.ts";
import { formatPath, type Path, withValueAt } from "../../schemas/values/path.ts";

// A program that an add-on's construct runs at synthesis, when there is no service to ask or to upload to.

export interface RenderRequest {
  resource: Resource;
  kubeVersion: string | undefined;
  /** The chart's values that are tokens. */
  tokens: Path[];
}

export interface RenderReply {
  /** In the order of the spec's, with null for an inline object, and then the chart. */
  manifests: (PreparedManifests | null)[];
  bundles: { upload: string; text: string; isChart: boolean }[];
  problems: Problem[];
}

const sha256 = (content: unknown): string => createHash("sha256").update(JSON.stringify(content)).digest("hex");

const { resource: written, kubeVersion, tokens } = (await json(process.stdin)) as RenderRequest;
// A token is rendered as a reference is, under a name that no kind has.
const standInFor = (path: Path): ValueRef => ({ outputRef: `cdk/token.${sha256(path).slice(0, 8)}` });
const resource = tokens.reduce((all, path) => withValueAt(all, path, standInFor(path)), written);
const diagnostics = new Diagnostics();
const files = new AddOnFiles({ resource, locate: (path) => ({ field: formatPath(path) }) }, diagnostics);
const reply: RenderReply = { manifests: [], bundles: [], problems: diagnostics.problems };

for (const [index, manifest] of (files.spec.manifests ?? []).entries()) {
  reply.manifests.push(typeof manifest === "string" ? fromFiles(manifest, await files.manifests(index)) : null);
}
try {
  if (files.spec.chart) reply.manifests.push(await fromChart(files.spec.chart));
} catch (error) {
  if (!(error instanceof ClientError)) throw error;
  const named = (text: string, path: Path): string => text.replace(JSON.stringify(standInFor(path)), formatPath(path));
  files.refuse(["chart"], tokens.reduce(named, error.message), error.remedy);
}
process.stdout.write(JSON.stringify(reply));

function fromFiles(source: string, all: SourcedObject[]): PreparedManifests {
  refuseSecrets(all, []);
  const plain = all.filter(({ object }) => refsIn(object).length === 0);
  const objects = all.filter((each) => !plain.includes(each)).map(({ object }) => object);
  const upload = plain.length > 0 ? addBundle(sha256(plain), plain, false) : undefined;
  return { source, objects: objects.length > 0 ? objects : undefined, upload };
}

async function fromChart(chart: Chart): Promise<PreparedManifests> {
  const layers = await files.valueLayers();
  const standIns = tokens.map((path) => JSON.stringify(standInFor(path)));
  const used = new Set(refsIn(layers).map(({ ref }) => JSON.stringify(ref)));
  const keys = [...[...used].filter((key) => !standIns.includes(key)).sort(), ...standIns];
  const all = keys.map((key): ValueRef => JSON.parse(key));
  const refs = all.slice(0, all.length - tokens.length);
  const { release: name = resource.metadata.name, apiVersions = [] } = chart;
  const release = { name, namespace: files.spec.namespace, kubeVersion, apiVersions };
  const path = chart.path && resolve(chart.path);
  const inputs = sha256([
    path ? await digestOfChart(path) : [chart.repository, chart.name, chart.version],
    release,
    layers,
  ]);

  const folder = await mkdtemp(join(tmpdir(), "slipway-chart-"));
  try {
    const helm = new Helm(process.env, folder);
    const local = path ?? (await helm.pull(chart));
    const objects = await renderChecked((textFor) => {
      const values = withRefs(layers, (ref) => textFor(keys.indexOf(JSON.stringify(ref))));
      return helm.template(local, release, values, diagnostics);
    }, all);
    refuseSecrets(objects, refs);
    // Named by its inputs, so that a chart which renders differently each time does not change the template.
    const upload = addBundle(inputs, objects, true);
    return { source: `chart ${chart.path ?? `${chart.name} ${chart.version}`}`, upload, chart: { inputs, refs } };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Whoever may read the account's assets could read them. A value that the service fills in is safe. */
function refuseSecrets(objects: SourcedObject[], refs: ValueRef[]): void {
  for (const { source, object, generated = [] } of objects) {
    const keys = secretKeysOf(object).flatMap(([, key]) => {
      const value = secretValue(object, `${key}`);
      const isFilledIn = value === undefined || refs.some((_ref, index) => value.includes(placeholder(index)));
      return isFilledIn && !generated.includes(`${key}`) ? [] : `${key}`;
    });
    if (keys.length === 0) continue;
    diagnostics.problems.push({
      file: source,
      message: `${titleOf(object.kind, object.metadata)} has a value for ${keys.join(", ")}, which an asset would show`,
      remedy: "Give it as { secretRef: NAME }, or apply this add-on with the CLI.",
    });
  }
}

function addBundle(upload: string, objects: SourcedObject[], isChart: boolean): string {
  const text = JSON.stringify({ format: 1, objects } satisfies Bundle);
  if (Buffer.byteLength(text) > LIMITS.manifestBytes) {
    files.refuse(
      [],
      `has more than ${LIMITS.manifestBytes / 1024 ** 2} MiB of objects`,
      "Split it into several add-ons.",
    );
  }
  reply.bundles.push({ upload, text, isChart });
  return upload;
}
