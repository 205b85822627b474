import type { Change } from "../../../schemas/api/plan.ts";
import { isSecret, type KubernetesObject, typeOf } from "../../../schemas/kinds/addon/objects.ts";
import { MASK } from "../../../schemas/kinds/fields.ts";
import { changedFields, isSame } from "../../../schemas/values/diff.ts";
import { isRecord, type Path, valueAt, withValueAt } from "../../../schemas/values/path.ts";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import { Redactor } from "../../engine/redactor.ts";
import type { Kubernetes } from "../../vendors/kubernetes/client.ts";
import { ApiRefusal } from "../../vendors/kubernetes/errors.ts";
import { type Address, pathOf } from "../../vendors/kubernetes/objects.ts";
import { type Live, liveSchema, MANAGER, NAME_ANNOTATION, OWNER_LABEL, ownEntry } from "./live.ts";

/** For a workload whose replicas are an autoscaler's. */
export function withoutReplicas(object: KubernetesObject): KubernetesObject {
  return withValueAt(object, ["spec", "replicas"], undefined);
}

export async function send(api: Kubernetes, address: Address, object: KubernetesObject, dryRun = false): Promise<Live> {
  const own = placeholderFields(object).reduce((rest, path) => withValueAt(rest, path, undefined), object);
  const body = withValueAt(own, ["metadata", "namespace"], address.namespace);
  return await api.apply(pathOf(address), body, liveSchema, { manager: MANAGER, dryRun }).catch((error: unknown) => {
    throw isSecret(object) ? withoutValues(error, object) : error;
  });
}

/** Manifests leave these empty for a controller to fill in, and applying them would empty them again. */
function placeholderFields(object: KubernetesObject): Path[] {
  if (typeOf(object) === "ClusterRole.rbac.authorization.k8s.io" && object.aggregationRule) return [["rules"]];
  const webhooks = Array.isArray(object.webhooks) ? object.webhooks : [];
  const holders: Path[] = [
    ["spec"],
    ["spec", "conversion", "webhook", "clientConfig"],
    ...webhooks.map((_webhook, index) => ["webhooks", index, "clientConfig"]),
  ];
  // "Cg==" is a line feed.
  const isEmpty = (path: Path): boolean => ["", "Cg==", null].includes(valueAt(object, path) as string);
  return holders.map((path) => [...path, "caBundle"]).filter(isEmpty);
}

/** The server quotes the value that it refuses. A Secret's own values are too often plain words to hide everywhere. */
function withoutValues(error: unknown, { data, stringData }: KubernetesObject): unknown {
  if (!(error instanceof SlipwayError)) return error;
  const redactor = new Redactor();
  for (const value of Object.values({ ...(isRecord(data) && data), ...(isRecord(stringData) && stringData) })) {
    for (const form of [`${value}`, Buffer.from(`${value}`, "base64").toString()]) redactor.conceal(form);
  }
  if (error instanceof ApiRefusal) return new ApiRefusal(error.status, redactor.redact(error.words));
  return Object.assign(error, { message: redactor.redact(error.message) });
}

const TRIES = 3;

/** What an apply would change, by a dry run. `ownsAll` says that Slipway already owns every field that it sets. */
export async function difference(
  api: Kubernetes,
  address: Address,
  objectFor: (live: Live) => KubernetesObject,
  first: Live,
): Promise<{ live: Live; changes: Change[]; ownsAll: boolean }> {
  let live: Live | undefined = first;
  for (let tries = 0; live && tries < TRIES; tries++) {
    const applied = await send(api, address, objectFor(live), true);
    const changes = changesBetween(live, applied);
    // Someone else's write in between would pass for a difference.
    if (changes.length === 0 || applied.metadata.resourceVersion === live.metadata.resourceVersion)
      return { live, changes, ownsAll: isSame(ownEntry(live)?.fieldsV1, ownEntry(applied)?.fieldsV1) };
    live = await api.get(pathOf(address), liveSchema);
  }
  throw new TransientError("ObjectChanging", `${address.kind} ${address.name} keeps changing while it is compared.`, {
    remedy: "Find out what writes to it all the time.",
    patienceSeconds: 60,
  });
}

function changesBetween(before: Live, after: Live): Change[] {
  const [from, to] = [comparable(before), comparable(after)];
  if (isSame(from, to)) return [];
  return changedFields({ field: "", from, to }).map((change) => ({ ...change, field: change.field.slice(1) }));
}

/** Without what the server keeps for itself, and without the mark, which has an action of its own. */
function comparable({ status: _status, metadata, ...rest }: Live): object {
  const { managedFields: _fields, resourceVersion: _version, generation: _generation, ...kept } = metadata;
  const labels = withValueAt(kept.labels, [OWNER_LABEL], undefined);
  const annotations = withValueAt(kept.annotations, [NAME_ANNOTATION], undefined);
  return { ...rest, metadata: { ...kept, labels, annotations } };
}

/** A present value may be a secret that has been replaced since, and that the step therefore does not know. */
export function masked(
  changes: Change[],
  object: KubernetesObject,
  isSensitive: boolean,
  redact: (text: string) => string,
): Change[] {
  const mask = (value: unknown): unknown => (value === undefined ? undefined : MASK);
  const shown = changes.map(({ field, from, to }) => ({
    field,
    from: isSecret(object) || isSensitive ? mask(from) : from,
    to: isSecret(object) ? mask(to) : to,
  }));
  return JSON.parse(
    JSON.stringify(shown, (_key, value: unknown) => (typeof value === "string" ? redact(value) : value)),
  );
}
