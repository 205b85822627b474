import { type Lag, showsIn } from "../../faults.ts";
import { ApiRefusal, ok, orNotFound, type SimulatedReply } from "../../reply.ts";
import { invalidAt } from "../errors.ts";
import { draftNew, draftPatched, draftReplacement, fieldsOf, save, startDeletion } from "../objects.ts";
import { ensureServiceAccount } from "../service-accounts.ts";
import { allOf, existing, find, requirePermission, type Stored } from "../state.ts";
import { type ChildKind, concealed, type ObjectKind, selfLink, type WireObject } from "../wire.ts";
import { type CplnCall, type CplnRoute, page, route } from "./route.ts";

/** The object that the path names. */
export function named(call: CplnCall, kind: ObjectKind): Stored {
  if (kind === "serviceaccount" && call.settings.assumePrerequisites) ensureServiceAccount(call, call.name);
  return existing(call, kind, call.name);
}

export function viewed(call: CplnCall, kind: ObjectKind): Stored {
  requirePermission(call, kind, "view");
  const stored = named(call, kind);
  if (!shows(call, "reads", stored.object)) throw new ApiRefusal(404, `${selfLink(stored.object)} was not found`);
  return stored;
}

export function visible(call: CplnCall, kind: ObjectKind): WireObject[] {
  requirePermission(call, kind, "view");
  return allOf(call, kind)
    .map(({ object }) => object)
    .filter((object) => shows(call, "lists", object));
}

function shows({ settings, now }: CplnCall, what: keyof Lag, { origin, created }: WireObject): boolean {
  return origin === "builtin" || showsIn(settings.lag, what, Date.parse(created), now);
}

export function objectRoutes(kind: ObjectKind): CplnRoute[] {
  const all = `/${kind}`;
  const one = `/${kind}/:name`;
  return [
    route("GET", all, (call) => ok(page(call, kind, visible(call, kind)))),
    route("POST", all, (call) => create(call, draftNew(call, kind, call.body, "POST"))),
    route("PUT", all, (call) => upsert(call, kind)),
    route("GET", one, (call) => ok(concealed(viewed(call, kind).object))),
    route("PUT", one, (call) => upsert(call, kind)),
    route("PATCH", one, (call) => update(call, draftPatched(call, named(call, kind), call.body))),
    route("DELETE", one, (call) => {
      startDeletion(call, existing(call, kind, call.name));
      return { status: 202 };
    }),
    route("GET", `${one}/-eventlog`, (call) => {
      viewed(call, kind);
      return ok(page(call, "event", []));
    }),
  ];
}

export function isDryRun(url: URL): boolean {
  return url.searchParams.get("dryRun") === "true";
}

function upsert(call: CplnCall, kind: ObjectKind): SimulatedReply {
  const body = { ...(call.name && { name: call.name }), ...fieldsOf(call.body) };
  if (call.name && body.name !== call.name) throw invalidAt("name", "must be the name in the path");
  const stored = find(call, kind, String(body.name));
  const draft = stored ? draftReplacement(call, stored, body) : draftNew(call, kind, body, "PUT");
  if (isDryRun(call.url)) return ok(concealed(draft));
  return stored ? update(call, draft) : create(call, draft);
}

/** Without a body: the official clients all read the object back. */
function create(call: CplnCall, object: WireObject): SimulatedReply {
  save(call, object);
  return { status: 201, headers: { location: selfLink(object) } };
}

function update(call: CplnCall, object: WireObject): SimulatedReply {
  save(call, object);
  return ok(concealed(object));
}

export function childRoutes(kind: ChildKind): CplnRoute[] {
  const path = `/gvc/:name/${kind}`;
  const all = (call: CplnCall) => viewed(call, "gvc").children.filter((child) => child.kind === kind);
  const one = (call: CplnCall) => orNotFound(all(call).find(({ name }) => name === call.child));
  return [
    route("GET", path, (call) => ok(page(call, kind, all(call)))),
    route("GET", `${path}/:child`, (call) => ok(one(call))),
    route("DELETE", `${path}/:child`, (call) => {
      requirePermission(call, "gvc", "delete");
      const { children } = viewed(call, "gvc");
      children.splice(children.indexOf(one(call)), 1);
      return { status: 202 };
    }),
  ];
}
