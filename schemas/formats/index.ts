import { resolve } from "node:path";
import type { FieldProblem, Problem } from "../api/problem.ts";
import { ROLLOUT_POLICY } from "../api/rollout-policy.ts";
import { DependencyGraph, describeCycle, relationsOf } from "../kinds/dependencies.ts";
import { findKind, formatRef, KINDS } from "../kinds/registry.ts";
import { API_VERSION, checkResource, type Resource, refOf, resourceSchemaOf } from "../kinds/resource.ts";
import type { Path } from "../values/path.ts";
import { asKubernetesReads } from "./addons.ts";
import { isCplnManifest, readCplnManifest } from "./cpln.ts";
import { type Definition, toDocument } from "./definitions.ts";
import { Diagnostics, inReadingOrder } from "./diagnostics.ts";
import { isClusterRequest, readClusterRequest } from "./digitalocean.ts";
import { Bases, hasName, isExtending, type Layer } from "./extends/bases.ts";
import { composer } from "./extends/compose.ts";
import { Companions } from "./k0sctl/companions.ts";
import { isK0sctl, readK0sctl } from "./k0sctl/read.ts";
import { withoutParts } from "./parts.ts";
import { declaresK0sCluster, isPulumi, PulumiReader } from "./pulumi/read.ts";
import { readPolicy, type SourcedPolicy } from "./rollout-policy.ts";
import { decode, type Source } from "./source.ts";
import { type ReadContext, resolveSpecFrom } from "./spec-from.ts";
import { type Location, locate, type Node, nodeAt, textAt, withNodeAt } from "./tree.ts";
import { refuseTypos, warnOfTypos, withFileSpelling } from "./typos.ts";
import { toValue } from "./value.ts";
import { parseOnce, parseYaml } from "./yaml.ts";

export interface SourcedResource {
  resource: Resource;
  /** The file, line and field name under which the author wrote the field at `path` of the resource. */
  locate(path: Path): Location;
}

export interface InputFile {
  file?: string | undefined;
  bytes: Uint8Array;
}

/** What is planned or applied together. */
export interface Fleet {
  resources: SourcedResource[];
  policy?: SourcedPolicy | undefined;
}

/** It has the resources that passed their schema. Use none of them while there are problems. */
export interface Reading extends Fleet {
  problems: Problem[];
  warnings: Problem[];
}

/** Reads files in any supported format. They are meant together, so no two of their resources may have the same name. */
export function readFiles(
  inputs: readonly InputFile[],
  context: ReadContext,
  definitions: readonly Definition[] = [],
): Reading {
  const diagnostics = new Diagnostics();
  const sources = inputs.flatMap(({ file, bytes }) => decode(bytes, file, diagnostics) ?? []);
  const defined = definitions.map(toDocument);
  const bases = new Bases(sources, context);
  const companions = new Companions(withoutParts(sources, defined, bases), context.env ?? {}, diagnostics);
  const included = new Set<string>();
  const whole: ReadContext = { ...context, included, withCompanions: (file, own) => companions.around(file, own) };
  const readOwn = ownFormReader(bases, whole, diagnostics);
  const documents = [
    ...companions.others.flatMap(draftReader(readOwn, whole, diagnostics)),
    ...defined.flatMap((document) => readOwn({ document })),
  ].filter(({ origin }) => !included.has(resolve(origin.file ?? "")));
  const { policy, drafts } = readPolicy(documents, diagnostics);
  companions.refuseIfAmbiguous(drafts);
  refuseRepeatedNames(drafts, diagnostics);
  const resources = drafts.flatMap((draft) => checkDraft(draft, diagnostics) ?? []);
  refuseCycles(resources, diagnostics);
  return {
    resources,
    policy,
    problems: inReadingOrder(diagnostics.problems),
    warnings: inReadingOrder(diagnostics.warnings),
  };
}

/** Reads one resource in Slipway's own form, as JSON or YAML. */
export function readRequestBody(bytes: Uint8Array): { resource: Resource } | { problems: Problem[] } {
  const diagnostics = new Diagnostics();
  const source = decode(bytes, undefined, diagnostics);
  const documents = source ? parseYaml(source, "1.2", diagnostics) : [];
  const [draft, extra] = documents.flatMap((each) =>
    readOwnForm(source ? asKubernetesReads(each, source) : each, {}, diagnostics),
  );
  if (extra) diagnostics.refuse(extra.origin, "the body holds several resources", "Send each in a request of its own.");
  const checked = draft && checkDraft(draft, diagnostics);
  if (diagnostics.problems.length > 0) return { problems: inReadingOrder(diagnostics.problems) };
  if (!checked) return { problems: [{ message: "the body is empty", remedy: "Send one resource, as JSON or YAML." }] };
  return { resource: checked.resource };
}

/** Tells each file's format, and gives its resources in Slipway's own form, which are yet to be checked. */
function draftReader(
  readOwn: OwnFormReader,
  context: ReadContext,
  diagnostics: Diagnostics,
): (source: Source) => Node[] {
  const pulumi = new PulumiReader(context, diagnostics);
  return (source) => {
    if (isK0sctl(source) && !declaresK0sCluster(source)) return [readK0sctl(source, context, diagnostics) ?? []].flat();
    return parseOnce(source, diagnostics).flatMap((document) => {
      if (isExtending(document)) return readOwn({ document, source });
      if (isPulumi(document)) return pulumi.read(document);
      if (isClusterRequest(document)) return readClusterRequest(document, diagnostics);
      return readOwn({ document, source });
    });
  };
}

type OwnFormReader = (top: Layer) => Node[];

function ownFormReader(bases: Bases, context: ReadContext, diagnostics: Diagnostics): OwnFormReader {
  const compose = composer(context, diagnostics);
  return (top) => {
    const { document, source } = top;
    if (!isExtending(document) || !context.readFile) {
      return readOwnForm(source ? asKubernetesReads(document, source) : document, context, diagnostics);
    }
    const layers = bases.layersOf(top, diagnostics);
    const composed = layers && compose(layers);
    return composed ? readOwnForm(composed, context, diagnostics) : [];
  };
}

/** To pass over every file without a name would have `--prune` delete a resource whose name was lost in an edit. */
const IF_A_BASE =
  "If it is a base, no resource among these files extends it: leave it out, or start its name with a dot.";

function checkDraft(draft: Node, diagnostics: Diagnostics): SourcedResource | undefined {
  if (diagnostics.isFull) return undefined;
  const kind = findKind(textAt(draft, ["kind"]) ?? "");
  const schema = kind && resourceSchemaOf(kind);
  warnOfTypos(draft, schema, diagnostics);
  const checked = checkResource(toValue(draft, schema));
  if (checked.ok) return { resource: checked.value, locate: (path) => locate(draft, path) };
  const problems = checked.problems.map((problem) => withFileSpelling(draft, schema, problem));
  const isNameless = ({ path, message }: FieldProblem): boolean =>
    message === "is required" && "metadata.name.".startsWith(`${path.join(".")}.`);
  const hint = (problem: FieldProblem): FieldProblem =>
    draft.origin.file && isNameless(problem) ? { ...problem, remedy: `${problem.remedy} ${IF_A_BASE}` } : problem;
  diagnostics.refuseFields(draft, problems.map(hint));
  return undefined;
}

function refuseRepeatedNames(drafts: Node[], diagnostics: Diagnostics): void {
  const seen = new Map<string, Location>();
  const path = ["metadata", "name"];
  for (const draft of drafts) {
    const [kind, name] = [textAt(draft, ["kind"]), textAt(draft, path)];
    if (kind === undefined || name === undefined) continue;
    const first = seen.get(`${kind}/${name}`);
    if (first) {
      const place = first.file === draft.origin.file ? `on line ${first.line}` : `at ${first.file}:${first.line}`;
      const isSameLine = first.file === draft.origin.file && first.line === draft.origin.line;
      const message = `is also the name of ${isSameLine ? "another resource from this line" : `the resource ${place}`}`;
      diagnostics.refuseFields(draft, [{ path, message, remedy: "Give each resource a name of its own." }]);
    } else {
      seen.set(`${kind}/${name}`, locate(draft, path));
    }
  }
}

/** The service refuses them too, but only once the rest of the cycle is stored. */
function refuseCycles(resources: SourcedResource[], diagnostics: Diagnostics): void {
  const graph = new DependencyGraph(
    resources.map(({ resource }) => [formatRef(refOf(resource)), relationsOf(resource)]),
  );
  const told = new Set<string>();
  for (const { resource, locate } of resources) {
    const ref = formatRef(refOf(resource));
    const isStated = resource.dependsOn ?? KINDS[resource.kind].within;
    const cycle = isStated && !told.has(ref) ? graph.cycleThrough(ref) : undefined;
    if (cycle) diagnostics.problems.push({ ...locate(["dependsOn"]), ...describeCycle(cycle) });
    for (const member of cycle ?? []) told.add(member);
  }
}

/** Those that say what a document is, and where the rest of it is. */
const DECIDING_KEYS = ["apiVersion", "kind", "name", "items", "specFrom", "extends"];

/** The resources of a document in Slipway's own form or in Control Plane's, which are yet to be checked. */
function readOwnForm(document: Node, context: ReadContext, diagnostics: Diagnostics): Node[] {
  const base = nodeAt(document, ["extends"]);
  if (base) {
    const remedy = 'Use the CLI, or send the whole resource, as "slipway validate -f FILE -o json" shows it.';
    return diagnostics.refuse(base.origin, "names a file, which only the CLI can read", remedy) ?? [];
  }
  if (isCplnManifest(document)) return readCplnManifest(document, diagnostics);
  if (refuseTypos(document, DECIDING_KEYS, diagnostics)) return [];
  if (looksLikeResource(document)) {
    // "$schema" is how a JSON file tells an editor its schema.
    const resource = resolveSpecFrom(withNodeAt(document, ["$schema"], undefined), context, diagnostics);
    return resource ? [resource] : [];
  }
  // Checking another tool's document field by field would bury the one thing that is wrong with it.
  const remedy = textAt(document, ["apiVersion"])?.startsWith("k0s.k0sproject.io/")
    ? 'A config for k0s needs "kind: ClusterConfig", and goes in the k0sctl file of its cluster or in a file of its own.'
    : `Start it with "apiVersion: ${API_VERSION}" and a kind. The CLI also reads k0sctl, cpln and Pulumi YAML files.`;
  const mayBeBase =
    document.origin.file && !hasName(document) && ["spec", "metadata", "policy"].some((key) => nodeAt(document, [key]));
  diagnostics.refuse(
    document.origin,
    "this document is not a Slipway resource",
    mayBeBase ? `${remedy} ${IF_A_BASE}` : remedy,
  );
  return [];
}

function looksLikeResource(document: Node): boolean {
  if (textAt(document, ["apiVersion"])?.toLowerCase().startsWith("slipway")) return true;
  const kind = textAt(document, ["kind"]) ?? "";
  return kind === ROLLOUT_POLICY || findKind(kind) !== undefined;
}
