import pLimit from "p-limit";
import { readBackupId } from "../../../schemas/api/backups.ts";
import type { Page } from "../../../schemas/api/bodies.ts";
import type { HistoryItem } from "../../../schemas/api/history.ts";
import type { CheckedInput, RouteReply } from "../../../schemas/api/route.ts";
import type { RouteId, Routes } from "../../../schemas/api/routes.ts";
import type { Subject, TeamRule } from "../../../schemas/api/teams.ts";
import { formatRef, parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import { credentialOf, type Resource, refOf } from "../../../schemas/kinds/resource.ts";
import { type Right, rightToEnter } from "../../../schemas/kinds/settings/teams.ts";
import { Reach } from "../../engine/access/reach.ts";
import { NotFoundError } from "../../engine/errors.ts";
import { readAll } from "../../engine/listing.ts";
import type { Ports } from "../../engine/ports.ts";
import type { Desired } from "../../engine/records.ts";
import { existing } from "../../engine/requests/accept.ts";
import { unlessDamaged } from "../../engine/store/records.ts";
import { boundedPage } from "../pages.ts";
import { ForbiddenError } from "../problems.ts";
import { bodyBytes, type RequestContext } from "../request.ts";
import { normalRefs, parseResource } from "../submissions.ts";
import { requireArchive, requireCredential } from "./inputs.ts";
import {
  mayAtRollout,
  notGranted,
  READS_AT_ONCE,
  requireAnywhere,
  requireAt,
  requireAtAll,
  requireAtRollouts,
} from "./rights.ts";
import { requirePreviews, requireSpec, standingIfTheirs } from "./submission.ts";

export type Handle = (context: RequestContext, input: object) => Promise<unknown>;

/** A request, typed by one of the routes that have its subject. */
interface Asked<Id extends RouteId> {
  reach: Reach;
  right: Right;
  context: RequestContext;
  input: CheckedInput<Routes[Id]>;
  /** Runs the route's handler. */
  run(changes?: { cursor: string | undefined }): Promise<RouteReply<Routes[Id]>>;
}

/** The one check of a team's request: it refuses, or gives as much of the handler's reply as the caller may see. */
export async function asTeam(rule: TeamRule, context: RequestContext, input: object, handle: Handle): Promise<unknown> {
  if (rule === "anyone") return handle(context, input);
  const [right, subject] = rule;
  const reach = await Reach.of(context.ports, context.caller);
  if (reach.teams.length === 0) {
    const remedy = "Have an administrator add your role to a team, or ask for another of the service's policies.";
    throw new ForbiddenError(`${context.caller} is in no team.`, remedy);
  }
  const reading = subject === "resources" ? notingLists(reach, right) : context.ports;
  const ports = "kind" in input && "name" in input ? recheckingWrites(reach, right, input as Ref) : reading;
  const run = (changes?: object): Promise<unknown> =>
    handle({ ...context, ports, isByGrant: true }, { ...input, ...changes });
  // The row that names the subject has also checked the input.
  return CHECKS[subject]({ reach, right, context, input, run } as never);
}

/** Between the check and the write, someone may make a resource of that name, or relabel it. */
function recheckingWrites(reach: Reach, right: Right, subject: Ref): Ports {
  const { ports } = reach;
  const update: Ports["store"]["resources"]["update"] = (ref, transition) =>
    ports.store.resources.update(ref, async (current) => {
      if (current && formatRef(ref) === formatRef(subject)) await standingIfTheirs(reach, right, current);
      return transition(current);
    });
  return { ...ports, store: { ...ports.store, resources: { ...ports.store.resources, update } } };
}

/** Spares the check a read of each resource that is listed. */
function notingLists(reach: Reach, right: Right): Ports {
  const { ports } = reach;
  const list: Ports["store"]["resources"]["list"] = async (options) => {
    const page = await ports.store.resources.list(options);
    for (const record of page.items) {
      if (!isOutside(reach, right, record.desired.labels, record.desired.relations)) reach.note(record);
    }
    return page;
  };
  return { ...ports, store: { ...ports.store, resources: { ...ports.store.resources, list } } };
}

/** What its own labels rule out needs no closer look. */
function isOutside(reach: Reach, right: Right, labels: Desired["labels"], relations: Desired["relations"]): boolean {
  return !relations?.within && !reach.may(right, [labels]);
}

function after<Id extends RouteId>(check: (asked: Asked<Id>) => Promise<unknown>) {
  return (asked: Asked<Id>): Promise<unknown> => check(asked).then(() => asked.run());
}

async function only<T>({ items, next }: Page<T>, keep: (item: T) => boolean | Promise<boolean>): Promise<Page<T>> {
  const kept = await pLimit(READS_AT_ONCE).map(items, keep);
  return { items: items.filter((_item, index) => kept[index]), next };
}

const CHECKS: Record<Subject, (asked: never) => Promise<unknown>> = {
  anything: after(async ({ reach, right }) => requireAnywhere(reach, right)),

  resource: after<"deleteResource">(async ({ reach, right, input }) => {
    await requireAt(reach, right, input);
    await requireAtRollouts(reach, right, input.overrideRollout);
  }),

  spec: after<"submitResource">(async ({ reach, right, context, input }) => {
    const isPreview = right === "plan" || input.dryRun === true;
    const coming = new Map(isPreview ? normalRefs(input.with).map((ref) => [ref, "promised"] as const) : []);
    const resource = parseResource(await bodyBytes(context.http), input);
    await requireSpec(reach, resource, { right, isPreview, claim: input.claim, coming });
    await requireAtRollouts(reach, right, input.overrideRollout);
  }),

  restore: after<"restoreBackup">(async ({ reach, right, input: { body, dryRun = false, ...ref } }) => {
    if (typeof body.from === "string") await requireBackup(reach, right, ref, body.from);
    else if (!dryRun) await requireArchive(reach, body.from.upload);
    if (!body.resource) await requireAt(reach, right, ref);
    const resource = body.resource
      ? parseResource(Buffer.from(JSON.stringify(body.resource)), ref)
      : await reach.ports.store.documents.get<Resource>(existing(await reach.stored(ref), ref).desired.revision);
    await requireSpec(reach, resource, { right, isPreview: dryRun, coming: new Map() });
  }),

  backup: after<"deleteBackup">(({ reach, right, input }) => requireBackup(reach, right, input, input.id)),

  kubeconfig: after<"getNamespaceKubeconfig">(({ reach, input }) =>
    requireAt(reach, rightToEnter(input.role ?? "admin", input.namespace), input),
  ),

  revocation: after<"revokeAccess">(async ({ reach, right, input: { body } }) => {
    if (body.cluster) return requireAtAll(reach, right, [body.cluster]);
    throw new ForbiddenError("A team may revoke access to one cluster at a time.", "Name the cluster.");
  }),

  sweep: after<"requestSweep">(({ reach, right, input }) => requireAtAll(reach, right, input.body.resources)),

  join: after<"queryJoin">(async ({ reach, right, input: { kind, body } }) => {
    // The script makes a node, which can read the cluster's secrets.
    for (const needed of [right, "enter:admin"] as const) await requireAt(reach, needed, { kind, name: body.resource });
  }),

  credential: after<"queryVersions">(async ({ reach, right, input: { kind, body } }) => {
    requireAnywhere(reach, right);
    requireCredential(reach.teams, credentialOf(kind, body));
  }),

  operation: after<"getOperation">(async ({ reach, right, input }) => {
    if (!(await mayAtOperation(reach, right, input.id))) throw noSuchOperation();
  }),

  rollout: after<"getRollout">(({ reach, right, input }) => requireAtRollouts(reach, right, [input.id])),
  previews: after<"submitRollout">(({ reach, right, input }) => requirePreviews(reach, right, input.body)),

  // The store's cursors hold names, so these two lists are read whole.
  resources: ({ reach, right, input, run }: Asked<"listResources">) =>
    boundedPage(input.cursor, {
      read: async () =>
        only({ items: await readAll((cursor) => run({ cursor })) }, (item) => {
          const { labels, uid } = item.metadata;
          return !isOutside(reach, right, labels, item.relations) && reach.mayAt(right, { ...refOf(item), uid });
        }),
      keyOf: ({ kind, metadata }) => `${kind}/${metadata.name}`,
      order: "ascending",
    }),

  async access({ reach, right, input, run }: Asked<"listAccess">) {
    if (input.cluster) await requireAtAll(reach, right, [input.cluster]);
    const items = await readAll((cursor) => run({ cursor }));
    return only({ items }, ({ cluster }) => reach.mayAt(right, parseRef(cluster)));
  },

  history: async ({ reach, right, run }: Asked<"listHistory">) =>
    only(await run(), (item) => mayAtHistory(reach, right, item)),

  backups: async ({ reach, right, input, run }: Asked<"listBackups">) =>
    only(await run(), ({ takenAt }) => mayAtSince(reach, right, input, takenAt)),

  rollouts: async ({ reach, right, run }: Asked<"listRollouts">) =>
    only(await run(), async ({ id }) => mayAtRollout(reach, right, await reach.ports.store.rollouts.get(id))),

  secrets: async ({ reach, run }: Asked<"listSecrets">) =>
    only(await run(), ({ name }) => reach.teams.some(({ secrets }) => secrets?.includes(name))),

  credentials: async ({ reach, run }: Asked<"listCredentials">) =>
    only(await run(), ({ provider, name }) =>
      reach.teams.some(({ credentials }) => credentials?.includes(`${provider}/${name}`)),
    ),
};

function noSuchOperation(): NotFoundError {
  return new NotFoundError("There is no such operation.", "Find a resource's operations with: slipway history REF");
}

async function mayAtOperation(reach: Reach, right: Right, id: string): Promise<boolean> {
  const operation = await reach.ports.store.operations.get(id).catch(unlessDamaged);
  return operation !== undefined && reach.mayAtWork(right, operation, operation);
}

async function mayAtHistory(reach: Reach, right: Right, item: HistoryItem): Promise<boolean> {
  if ("person" in item) return mayAtSince(reach, right, item.resource, item.createdAt);
  const isPresent = (await reach.stored(item.resource).catch(unlessDamaged))?.uid === item.resource.uid;
  return isPresent ? reach.mayAt(right, item.resource) : mayAtOperation(reach, right, item.id);
}

/** For what is filed by name, and so may be of an earlier resource. */
async function mayAtSince(reach: Reach, right: Right, ref: Ref, time = ""): Promise<boolean> {
  return (await reach.mayAt(right, ref)) && existing(await reach.stored(ref), ref).createdAt <= Date.parse(time);
}

async function requireBackup(reach: Reach, right: Right, ref: Ref, id: string): Promise<void> {
  if (await mayAtSince(reach, right, ref, readBackupId(id)?.takenAt)) return;
  throw notGranted(right, `backup ${id} of ${formatRef(ref)}`);
}
