import { randomBytes } from "node:crypto";
import { ApiRefusal } from "../reply.ts";
import { invalid, invalidAt } from "./errors.ts";
import { checkNewLinks, holdLinks, requireUnlinked } from "./links.ts";
import { merged } from "./patch.ts";
import { validated } from "./rules/index.ts";
import { type CplnWorld, find, requirePermission, type Stored } from "./state.ts";
import { forget, providerOf } from "./timeline.ts";
import {
  envelope,
  type Fields,
  isFields,
  type ObjectKind,
  raiseVersion,
  selfLink,
  valueAt,
  type WireObject,
} from "./wire.ts";

/** A body may carry these, as when it is an object that was read, but they are not taken from it. */
const SERVER_OWNED = ["id", "kind", "version", "created", "lastModified", "links", "alias", "origin", "status"];

/** The object that a POST, or a PUT of a new name, would store. */
export function draftNew(world: CplnWorld, kind: ObjectKind, body: unknown, method: "POST" | "PUT"): WireObject {
  requirePermission(world, kind, "create");
  const fields = validated(world, kind, writablePart(kind, body));
  const name = String(fields.name);
  if (find(world, kind, name)) throw new ApiRefusal(409, `A ${kind} named ${name} already exists`);
  if (kind === "location" && fields.provider !== "byok") throw invalidAt("provider", "must be [byok]");
  checkNewLinks(world, fields.spec, undefined);

  const object = { ...envelope(`/org/${world.org.name}`, kind, name, world.now), ...fields };
  const alias = `a${randomBytes(6).toString("hex")}`;
  if (kind === "gvc" && method === "POST" && object.spec) object.spec.endpointNamingFormat ??= "org";
  if (kind === "gvc" || kind === "mk8s") return { ...object, alias, status: {} };
  if (kind === "location") return { ...object, origin: "custom", spec: { enabled: true, ...object.spec }, status: {} };
  return kind === "serviceaccount" ? { ...object, origin: "default", keys: [] } : object;
}

/** The object that a PUT would store in place of `stored`. */
export function draftReplacement(world: CplnWorld, stored: Stored, body: unknown): WireObject {
  if (stored.object.origin === "builtin") throw new ApiRefusal(400, "A built-in location can only be patched");
  return draftUpdate(world, stored, fieldsOf(body));
}

export function draftPatched(world: CplnWorld, stored: Stored, body: unknown): WireObject {
  return draftUpdate(world, stored, merged(stored.object, fieldsOf(body)));
}

function draftUpdate(world: CplnWorld, { object: before, goneAt }: Stored, body: Fields): WireObject {
  const kind = before.kind as ObjectKind;
  requirePermission(world, kind, "edit");
  if (goneAt !== undefined) throw new ApiRefusal(409, `${selfLink(before)} is being deleted`);
  if ((body.version ?? before.version) !== before.version || (body.id ?? before.id) !== before.id) {
    throw new ApiRefusal(409, `${selfLink(before)} was modified by someone else`);
  }
  const fields = validated(world, kind, writablePart(kind, body));
  checkFixedFields(kind, before, fields);
  checkNewLinks(world, fields.spec, before.spec);

  const owned = Object.entries(before).filter(([key]) => SERVER_OWNED.includes(key));
  const after = { ...Object.fromEntries(owned), ...fields } as WireObject;
  // A write can take keys away, but only `-addKey` makes one.
  if (before.keys) after.keys = before.keys.filter(({ name }) => after.keys?.some((key) => key.name === name) ?? true);
  raiseVersion(after, world.now);
  return after;
}

export function save(world: CplnWorld, object: WireObject): void {
  const stored = find(world, object.kind as ObjectKind, object.name);
  if (stored) {
    holdLinks(world, stored.object, world.now);
    stored.object = object;
  } else {
    const readyAt = object.kind === "mk8s" ? world.now + world.settings.durations.createCluster * 1000 : undefined;
    world.org.stored.push({ object, children: [], readyAt });
  }
}

export function startDeletion(world: CplnWorld, stored: Stored): void {
  const { object, children } = stored;
  const { quirks, durations } = world.settings;
  const link = selfLink(object);
  requirePermission(world, object.kind as ObjectKind, "delete");
  // A cluster that is being torn down, although GET still shows it.
  if (stored.goneAt !== undefined) throw new ApiRefusal(404, `${link} was not found`);
  if (object.origin === "builtin") throw new ApiRefusal(400, "A built-in location can only be patched");
  if (object.tags["cpln/protected"] === "true") {
    throw new ApiRefusal(400, `${link} is protected. Remove the tag cpln/protected to delete it`);
  }
  if (children.length > 0 && quirks.gvcWithChildren === "refused") {
    throw new ApiRefusal(400, `${link} is not empty: it has ${children.map(selfLink).join(", ")}`);
  }
  requireUnlinked(world, object);

  if (object.kind === "mk8s") {
    stored.goneAt = world.now + durations.deleteCluster * 1000;
  } else {
    holdLinks(world, object, world.now);
    forget(world, stored);
  }
}

export function fieldsOf(body: unknown): Fields {
  if (!isFields(body)) throw invalid({ path: [], type: "object.base", text: "must be of type object" });
  return body;
}

function writablePart(kind: ObjectKind, body: unknown): Fields {
  const fields = fieldsOf(body);
  if ((fields.kind ?? kind) !== kind) throw invalidAt("kind", `must be [${kind}]`);
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !SERVER_OWNED.includes(key)));
}

const FIXED: Partial<Record<ObjectKind, string[]>> = { location: ["provider", "region"], secret: ["type"] };
const FIXED_NETWORKS = ["networking.serviceNetwork", "networking.podNetwork"];
const FIXED_BY_PROVIDER: Record<string, string[]> = {
  aws: ["region", "vpcId"],
  azure: ["location", "subscriptionId", "resourceGroup", "networkId"],
  digitalocean: ["region", "vpcId"],
  ephemeral: ["location"],
  gcp: ["region", "network"],
  generic: ["location"],
  hetzner: ["region", "networkId"],
  lambdalabs: ["region"],
  linode: ["region", "vpcId"],
  oblivus: ["datacenter"],
  paperspace: ["region"],
  triton: ["location", "privateNetworkId"],
};
const BYOK_LOCATION = "spec.addOns.byok.location";

function checkFixedFields(kind: ObjectKind, before: WireObject, after: Fields): void {
  const paths = ["name", ...(FIXED[kind] ?? [])];
  if (kind === "mk8s") {
    const { key } = providerOf(before);
    if (providerOf(after).key !== key) throw invalidAt("spec.provider", "cannot be changed");
    const [from, to] = [String(valueAt(before, "spec.version")), String(valueAt(after, "spec.version"))];
    if (to.localeCompare(from, "en", { numeric: true }) < 0) {
      throw invalidAt("spec.version", `cannot be lowered from ${from} to ${to}`);
    }
    paths.push(...[...(FIXED_BY_PROVIDER[key] ?? []), ...FIXED_NETWORKS].map((path) => `spec.provider.${key}.${path}`));
    // The add-on itself may come and go.
    if (valueAt(before, BYOK_LOCATION) && valueAt(after, BYOK_LOCATION)) paths.push(BYOK_LOCATION);
  }
  const changed = paths.find((path) => valueAt(before, path) !== valueAt(after, path));
  if (changed) throw invalidAt(changed, "cannot be changed");
}
