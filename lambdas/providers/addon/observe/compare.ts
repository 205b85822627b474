import pLimit from "p-limit";
import { LIMITS } from "../../../../schemas/api/limits.ts";
import type { Change } from "../../../../schemas/api/plan.ts";
import { ignoredIn } from "../../../../schemas/kinds/addon/ignore.ts";
import type { KubernetesObject } from "../../../../schemas/kinds/addon/objects.ts";
import type { AddOnSpec } from "../../../../schemas/kinds/addon/spec.ts";
import { listAt, valueAt } from "../../../../schemas/values/path.ts";
import { digestOf } from "../../../engine/ids.ts";
import type { Store } from "../../../engine/ports.ts";
import type { ObserveContext } from "../../../engine/provider.ts";
import { addressOf, Discovery } from "../../../vendors/kubernetes/discovery.ts";
import { ApiBusy, ApiRefusal, isSchemaFault } from "../../../vendors/kubernetes/errors.ts";
import { idOf, inTiers, pathOf } from "../../../vendors/kubernetes/objects.ts";
import type { ClusterView } from "../cluster-view.ts";
import { type Generated, isKnown, refsOf, resolve, type Values, type Written } from "../desired.ts";
import { difference, masked, send, withoutReplicas } from "../difference.ts";
import { unknownIgnored, withIgnoredKept } from "../ignored.ts";
import { about, OwnKinds, unknownKind } from "../kinds.ts";
import { type Live, lifetimeOf, liveSchema, markOf, markOn, NAME_ANNOTATION, OWNER_LABEL, withMark } from "../live.ts";
import type { AddOnTarget, Comparison, Entry, Foreign, Wanted } from "../model.ts";
import { progressOf } from "../workloads.ts";
import { findLeaving } from "./leaving.ts";

const CALLS_AT_ONCE = 6;

export interface Sides {
  target: AddOnTarget;
  spec: AddOnSpec;
  objects: Written[];
  values: Values;
  kept: Generated;
  /** A digest of the spec and the values. It is never stored. */
  inputs: string;
  /** What is known of this very cluster. */
  inventory: Entry[];
  view: ClusterView;
  store: Store;
  context: ObserveContext;
}

/** An object that has yet to be made. What it shows must not depend on the cluster, which a preview may lack. */
export function toBeCreated({ object, index, title, hook }: Written): Wanted {
  const { apiVersion, kind } = object;
  const pod = [["spec", "template", "spec"], ["spec", "jobTemplate", "spec", "template", "spec"], ["spec"]];
  const images = pod
    .flatMap((path) => listAt(object, [...path, "containers"]))
    .flatMap((each) => valueAt(each, ["image"]) ?? []);
  const changes = images.map((image): Change => ({ field: "image", to: image }));
  return { apiVersion, kind, index, title, hook, entry: undefined, need: "create", changes };
}

/** Sets a spec's objects against the cluster's. It changes nothing. */
export class Comparer {
  readonly #result: Comparison = { wanted: [], leaving: [], lacksNamespace: false, refusals: [], warnings: [] };
  readonly #discovery: Discovery;
  readonly #ownKinds: OwnKinds;
  readonly #known: Map<string, Entry>;
  readonly #ids = new Map<string, Written>();

  constructor(private readonly sides: Sides) {
    this.#discovery = new Discovery(sides.view.api);
    this.#ownKinds = new OwnKinds(sides.objects);
    this.#known = new Map(sides.inventory.map((entry) => [idOf(entry), entry]));
  }

  async compare(): Promise<Comparison> {
    const { objects, view, spec } = this.sides;
    const result = this.#result;
    if (objects.length > LIMITS.addOnObjects) {
      const message = `It has ${objects.length} objects, and an add-on may have ${LIMITS.addOnObjects}.`;
      return { ...result, refusals: [{ message, remedy: "Split it into several add-ons." }] };
    }
    // CRDs come first, since a custom resource cannot be tried against a definition that is about to change.
    for (const tier of inTiers(objects, ({ object }) => object)) {
      result.wanted.push(...(await pLimit(CALLS_AT_ONCE).map(tier, (written) => this.#compareOne(written))));
    }
    const others = [...this.#known].flatMap(([id, entry]) => (this.#ids.has(id) ? [] : entry));
    const staying = result.wanted.flatMap(({ entry }) => entry ?? []);
    result.leaving = await findLeaving(this.sides, others, staying);
    result.lacksNamespace = !(await view.api.get(`/api/v1/namespaces/${spec.namespace}`, liveSchema));
    result.refusals.push(...unknownIgnored(this.sides.target, objects));
    result.refusals.sort((a, b) => a.message.localeCompare(b.message));
    return result;
  }

  async #compareOne(written: Written): Promise<Wanted> {
    const { view, inputs, target, kept } = this.sides;
    const entry = await this.#locate(written);
    const created = { ...toBeCreated(written), entry };
    if (entry === undefined) return created;
    const listed = await view.marked(entry);
    const known = this.#known.get(idOf(entry));
    // A generated value that has changed in one object has to change in all.
    const isVerified = listed && kept.size === 0 && known?.verified === (await view.syncDigest(entry, listed, inputs));
    if (isVerified && !written.hook) return { ...created, entry: known, need: "nothing" };

    const live = await view.api.get(pathOf(entry), liveSchema);
    if (live === undefined || live.metadata.deletionTimestamp) {
      if (entry.ran) return { ...created, need: "nothing" };
      if (!live && !written.hook) await this.#tryCreation(written, entry);
      return created;
    }
    const isOwn = markOn(live) === markOf(target) || (entry.wasMarked && markOn(live) === undefined);
    const found = {
      ...created,
      entry: { ...entry, wasMarked: isOwn || undefined },
      foreign: isOwn ? undefined : await this.#ownerOf(live),
    };
    return written.hook ? found : { ...found, ...(await this.#tryUpdate(written, found.entry, live)) };
  }

  async #locate(written: Written): Promise<Entry | undefined> {
    const { object, hook } = written;
    const resource = this.#ownKinds.find(object) ?? (await this.#discovery.resourceOf(object));
    if (resource === undefined) {
      const problem = await unknownKind(this.#discovery, written);
      if (this.#followsAddOn)
        this.#result.warnings.push(`${problem.message} It is checked again once what it depends on is applied.`);
      else this.#result.refusals.push(problem);
      return undefined;
    }
    const address = addressOf(object, resource, this.sides.spec.namespace);
    const twin = this.#ids.get(idOf(address));
    // A chart may give a hook a form for each event, or the name of an ordinary object that follows it.
    if (twin && !(hook || twin.hook)) {
      this.#result.refusals.push(about(written, `is also in ${twin.source}.`, "Keep one of the two."));
    }
    this.#ids.set(idOf(address), written);
    const { wasMarked, isSensitive, ran } = this.#known.get(idOf(address)) ?? {};
    const holdsSecret = refsOf(written).some((ref) => "secretRef" in ref) || this.#holdsGenerated(written);
    const hasRun = ran !== undefined && ran === digestOf(object);
    return {
      ...address,
      wasMarked,
      ran: hasRun ? ran : undefined,
      isHook: hook && true,
      isSensitive: isSensitive || holdsSecret || undefined,
    };
  }

  #holdsGenerated({ object }: Written): boolean {
    return [...this.sides.kept.keys()].some((value) => JSON.stringify(object).includes(value));
  }

  /** In a preview: another add-on is applied first, and may bring or change CRDs. */
  get #followsAddOn(): boolean {
    return this.sides.target.alongWith?.some((ref) => ref.startsWith("addon/")) === true;
  }

  #schemaMayChange({ object }: Written): boolean {
    const definition = this.#ownKinds.find(object);
    if (definition === undefined) return this.#followsAddOn && inTiers([object], (each) => each).at(-1)?.length === 1;
    return this.#result.wanted.find(({ index }) => index === definition.index)?.need !== "nothing";
  }

  #objectOf(written: Written): KubernetesObject {
    const { values, kept, context, target } = this.sides;
    return withMark(resolve(written, values, kept, context), target);
  }

  /** Only a fault in the object itself counts: whatever else it needs may be about to be made. */
  async #tryCreation(written: Written, entry: Entry): Promise<void> {
    const { view, values } = this.sides;
    if (!isKnown(written, values) || this.#schemaMayChange(written)) return;
    const attempt = (address: Entry): Promise<unknown> =>
      send(view.api, address, this.#objectOf(written), true).catch((error: unknown) => {
        if (error instanceof ApiRefusal || error instanceof ApiBusy) return error;
        throw error;
      });
    const first = await attempt(entry);
    // Its namespace is missing, but the schema is the same in every other.
    const isHomeless = first instanceof ApiRefusal && first.status === 404 && entry.namespace !== undefined;
    const error = isHomeless ? await attempt({ ...entry, namespace: "default" }) : first;
    if (!(error instanceof ApiRefusal)) return;
    const isInvalid = isHomeless ? / is invalid: /.test(error.words) : [400, 422].includes(error.status);
    if (isInvalid || isSchemaFault(error.words)) this.#refuse(written, error);
  }

  async #tryUpdate(written: Written, entry: Entry, first: Live): Promise<Partial<Wanted>> {
    const { view, values, inputs, target, context } = this.sides;
    const isAutoscaled = await this.#staysAutoscaled(entry, first);
    const untried = { need: "update", changes: [] as Change[], isAutoscaled } as const;
    if (!isKnown(written, values)) return untried;
    const objectFor = (live: Live): KubernetesObject => {
      const kept = withIgnoredKept(target, this.#objectOf(written), live);
      return isAutoscaled ? withoutReplicas(kept) : kept;
    };
    const object = objectFor(first);
    try {
      const { live, changes, ownsAll } = await difference(view.api, entry, objectFor, first);
      const mark =
        entry.wasMarked && !markOn(live) ? [{ field: `metadata.labels.${OWNER_LABEL}`, to: markOf(target) }] : [];
      const all = [...masked(changes, object, entry.isSensitive === true, context.redact), ...mark];
      if (all.length > 0) return { ...untried, changes: all };
      if (!entry.wasMarked) return { need: "nothing", changes: [] };
      // Whoever has changed an ignored field owns it. The object then stays unverified, and is compared each time.
      if (!ownsAll && ignoredIn(object, target.ignored).length > 0) return { need: "nothing", changes: [] };
      if (!ownsAll) return { ...untried, need: "fields" };
      // A Job that will delete itself counts only once it has completed.
      const willVanish = lifetimeOf(object) !== undefined;
      const isRunning = willVanish && progressOf("Job", live) !== undefined;
      const ran = willVanish && !isRunning ? digestOf(written.object) : undefined;
      const verified = isRunning ? undefined : await view.syncDigest(entry, live, inputs);
      return { need: "nothing", changes: [], entry: { ...entry, verified, ran } };
    } catch (error) {
      // A webhook that is down may be the very thing that this plan repairs.
      if (error instanceof ApiBusy && error.words.includes("webhook") && this.#hasWork) return untried;
      if (!(error instanceof ApiRefusal) || error.status === 401) throw error;
      if (!this.#schemaMayChange(written)) this.#refuse(written, error);
      return untried;
    }
  }

  /** An autoscaler that this plan prunes has no further say. */
  async #staysAutoscaled(entry: Entry, live: Live): Promise<boolean> {
    const { view, objects } = this.sides;
    const autoscaler = await view.autoscalerOf(entry, live);
    if (autoscaler === undefined) return false;
    const kind = "HorizontalPodAutoscaler";
    const isOwn = this.#known.has(idOf({ apiVersion: "autoscaling/v2", kind, ...autoscaler }));
    return !isOwn || objects.some(({ object }) => object.kind === kind && object.metadata.name === autoscaler.name);
  }

  get #hasWork(): boolean {
    return this.#result.wanted.some(({ need, hook }) => need !== "nothing" && !hook);
  }

  #refuse(written: Written, { words }: ApiRefusal): void {
    const remedy = /immutable|Forbidden: updates/.test(words)
      ? "Undo that change, or give the object another name, so that a new one takes its place."
      : "Correct it there, or in the chart's values.";
    this.#result.refusals.push(about(written, `is refused by the cluster: ${words}`, remedy));
  }

  async #ownerOf(live: Live): Promise<Foreign> {
    const { store, target } = this.sides;
    const { [NAME_ANNOTATION]: name, "meta.helm.sh/release-name": helmRelease } = live.metadata.annotations ?? {};
    const mark = markOn(live);
    if (!mark?.startsWith(`${target.mark.serviceId}.`)) return { mark, addOn: undefined, helmRelease };
    // The mark of an add-on that this service has forgotten counts as none.
    const owner = name ? await store.resources.get({ kind: "AddOn", name }) : undefined;
    return { mark, addOn: owner && mark.endsWith(`.${owner.uid}`) ? name : undefined, helmRelease };
  }
}
