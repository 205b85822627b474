import { randomBytes, randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { valueAt } from "../../../../schemas/values/path.ts";
import { ok, type SimulatedReply } from "../../reply.ts";
import { qualified } from "../kinds.ts";
import { type KubeObject, mergePatch, timestamp } from "../objects.ts";
import { asObject, checkTypes, requireNamespace, validate, withDefaults } from "./admission.ts";
import { type Call, existing, find } from "./call.ts";
import { applied, updated, type Writer } from "./managed-fields.ts";
import { matching } from "./reads.ts";
import { conflict, refusal } from "./refusals.ts";

const WITHOUT_GENERATION = ["Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim", "Service"];
const PERMANENT_NAMESPACES = ["default", "kube-public", "kube-system"];

export function create(call: Call): SimulatedReply {
  const body = asObject(call.body);
  const { generateName, name = generateName ? generateName + randomBytes(3).toString("hex") : "" } = body.metadata;
  if (find({ ...call, name })) throw refusal(409, "AlreadyExists", `${qualified(call.type)} "${name}" already exists`);
  return update({ ...call, name }, undefined, body);
}

export function replace(call: Call): SimulatedReply {
  return update(call, existing(call), asObject(call.body));
}

export function patch(call: Call): SimulatedReply {
  const mediaType = call.headers["content-type"] ?? "";
  if (mediaType.startsWith("application/apply-patch")) return apply(call);
  // A strategic patch is taken as a plain one, so it replaces lists.
  if (!mediaType.includes("merge-patch")) throw refusal(415, "UnsupportedMediaType", `${mediaType} is not simulated`);
  const live = existing(call);
  return update(call, live, mergePatch(live, asObject(call.body)));
}

export function remove(call: Call): SimulatedReply {
  const { store, type, name, body } = call;
  const objects = name ? [existing(call)] : matching(call);
  if (type.kind === "Namespace" && PERMANENT_NAMESPACES.includes(name))
    throw refusal(403, "Forbidden", `namespaces "${name}" is forbidden: this namespace may not be deleted`);
  for (const object of objects) {
    checkPreconditions(call, object, valueAt(body, ["preconditions"]));
    if (!call.query.dryRun && !valueAt(body, ["dryRun"])) store.delete(type, object);
  }
  return ok(find(call) ?? { kind: "Status", apiVersion: "v1", metadata: {}, status: "Success" });
}

export function update(call: Call, live: KubeObject | undefined, body: KubeObject): SimulatedReply {
  const next = withDefaults(call.type, scoped(call, live, body));
  return commit(call, live, updated(live && withDefaults(call.type, live), next, writerOf(call)));
}

function apply(call: Call): SimulatedReply {
  const { type, query, subresource } = call;
  if (!query.fieldManager) throw refusal(422, "Invalid", "fieldManager: Required value: is required for apply patch");
  const live = subresource ? existing(call) : find(call);
  const body = asObject(call.body);
  if (body.apiVersion !== type.apiVersion || body.kind !== type.kind)
    throw refusal(400, "BadRequest", `invalid object type: ${body.apiVersion}, Kind=${body.kind}`);
  if (body.metadata.managedFields) throw refusal(400, "BadRequest", "metadata.managedFields must be nil");
  checkTypes(type, body);
  if (live) checkPreconditions(call, live, body.metadata);
  const config = scoped(call, undefined, body);
  return commit(call, live, withDefaults(type, applied(live, config, writerOf(call), query.force === "true")));
}

/** The part of `body` that this path may write, with the rest as it is in `live`. */
function scoped(call: Call, live: KubeObject | undefined, body: KubeObject): KubeObject {
  const { type, name, namespace, subresource } = call;
  if ((body.metadata.name ?? name) !== name || (namespace && (body.metadata.namespace || namespace) !== namespace))
    throw refusal(400, "BadRequest", "the name or namespace of the object does not match the one on the URL");
  if (live) checkPreconditions(call, live, body.metadata);
  const identity = { apiVersion: type.apiVersion, kind: type.kind };
  if (subresource === "status") return { metadata: { name, namespace }, ...live, ...identity, status: body.status };
  const takesStatus = !type.hasStatus || (type.kind === "Node" && call.method === "POST");
  const status = takesStatus ? body.status : live?.status;
  return { ...body, ...identity, metadata: { ...body.metadata, name, namespace }, status };
}

function commit(call: Call, live: KubeObject | undefined, draft: KubeObject): SimulatedReply {
  const { store, type } = call;
  if (!live) requireNamespace(store, type, draft);
  validate(type, draft, live);
  const { uid = randomUUID(), creationTimestamp = timestamp(store.now()), ...held } = live?.metadata ?? { name: "" };
  const { resourceVersion, deletionTimestamp, generation = 0 } = held;
  const hasGeneration = type.isCustom || (draft.spec && !WITHOUT_GENERATION.includes(type.kind));
  const isNewSpec = !live || !isDeepStrictEqual(plain(live.spec), plain(draft.spec));
  const metadata = { ...draft.metadata, uid, creationTimestamp, resourceVersion, deletionTimestamp };
  const object = {
    ...draft,
    metadata: { ...metadata, generation: hasGeneration ? generation + +isNewSpec : undefined },
  };
  if (live && isDeepStrictEqual(timeless(live), timeless(object))) return ok(live);
  return { status: live ? 200 : 201, body: call.query.dryRun ? object : store.put(type, object) };
}

function checkPreconditions({ type, name }: Call, { metadata }: KubeObject, expected: unknown): void {
  const [uid, version] = [valueAt(expected, ["uid"]), valueAt(expected, ["resourceVersion"])];
  if (uid && uid !== metadata.uid)
    throw conflict(type, name, `Precondition failed: UID in precondition: ${uid}, UID in object meta: ${metadata.uid}`);
  if (version && version !== metadata.resourceVersion)
    throw conflict(
      type,
      name,
      "the object has been modified; please apply your changes to the latest version and try again",
    );
}

function writerOf({ store, type, query, headers, subresource }: Call): Writer {
  const manager = query.fieldManager ?? headers["user-agent"]?.split("/")[0] ?? "unknown";
  return { type, manager, subresource, time: timestamp(store.now()) };
}

function plain(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? null));
}

/** A write that would only move the times in `managedFields` is not made. */
function timeless({ metadata, ...rest }: KubeObject): unknown {
  return plain({
    ...rest,
    metadata: { ...metadata, managedFields: metadata.managedFields?.map((e) => ({ ...e, time: 0 })) },
  });
}
