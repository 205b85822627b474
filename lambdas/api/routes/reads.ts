import type { ResourceSummary } from "../../../schemas/api/bodies.ts";
import { parseRef } from "../../../schemas/kinds/registry.ts";
import { teamsOf } from "../../../schemas/kinds/settings/teams.ts";
import { parseSelector } from "../../../schemas/values/selector.ts";
import { SECOND } from "../../engine/clock.ts";
import { messageOf } from "../../engine/errors.ts";
import { readPauses } from "../../engine/pause.ts";
import { existing } from "../../engine/requests/accept.ts";
import { completeJournal, listHistory } from "../../engine/requests/history.ts";
import { shownResource } from "../../engine/requests/masking.ts";
import { answerQuery } from "../../engine/requests/query.ts";
import { listRevisions, readRevision } from "../../engine/requests/revisions.ts";
import {
  summarizeHistory,
  summarizeResource,
  summarizeUnreadable,
  viewHealth,
  viewOperation,
  viewPause,
} from "../../engine/requests/views.ts";
import { readSettings } from "../../engine/settings.ts";
import { openApiDocument } from "../openapi.ts";
import { boundedPage, FIRST_PAGE } from "../pages.ts";
import type { Handlers } from "../request.ts";
import { etag } from "../submissions.ts";

/** A list of resources reads on for this long: well inside the console's 10 seconds, and API Gateway's 29. */
const LISTING_TIME = 5 * SECOND;

/** Whoever gets this far has the permission: see `permissionCheck` in the table. */
const allowed = async (): Promise<void> => {};

const timeOf = (text: string | undefined): number | undefined => (text ? Date.parse(text) : undefined);

export const readHandlers = {
  async getService({ ports }) {
    const pauses = await readPauses(ports);
    return { id: await ports.store.serviceId(), mode: ports.mode, paused: viewPause(pauses()) };
  },

  getHealth: ({ ports }) => viewHealth(ports),

  async listResources({ ports }, { kind, cursor }) {
    const readUntil = ports.clock.now() + LISTING_TIME;
    const pauses = await readPauses(ports);
    return boundedPage(cursor, {
      async read(cursor) {
        const unreadable: ResourceSummary[] = [];
        const onUnreadable = (resource: string, error: unknown): void => {
          ports.log.error("Passed over", { resource, error: messageOf(error) });
          const ref = parseRef(resource);
          if (ref) unreadable.push(summarizeUnreadable(ref, error, ports.clock.now()));
        };
        const { items, next } = await ports.store.resources.list({ kind, cursor, onUnreadable });
        return {
          items: [...items.map((resource) => summarizeResource(resource, pauses, ports.clock.now())), ...unreadable],
          next,
        };
      },
      readsOn: () => ports.clock.now() < readUntil,
      keyOf: ({ kind, metadata }) => `${kind}/${metadata.name}`,
      order: "ascending",
    });
  },

  async getResource({ ports, http }, ref) {
    const resource = existing(await ports.store.resources.get(ref), ref);
    const { spec } = await shownResource(ports, resource.desired.revision);
    const { status, ...envelope } = summarizeResource(resource, await readPauses(ports), ports.clock.now());
    http.header("ETag", etag(resource));
    return { ...envelope, spec, status };
  },

  async listOperations({ ports }, { cursor, ...ref }) {
    const resource = await ports.store.resources.get(ref);
    return boundedPage(cursor, {
      async read(cursor) {
        const { items, next } = await ports.store.operations.listFor(ref, cursor);
        return { items: summarizeHistory(items, resource, await readPauses(ports), ports.clock.now()), next };
      },
      keyOf: ({ id }) => id,
      order: "descending",
    });
  },

  async listHistory({ ports }, { cursor, since, selector = "", onlyAccess }) {
    if (!(await completeJournal(ports))) return { items: [], next: FIRST_PAGE };
    const filter = { since: timeOf(since), selector: parseSelector(selector), onlyAccess };
    return boundedPage(cursor, {
      read: (cursor) => listHistory(ports, filter, cursor),
      keyOf: ({ id }) => id.replace(/^\w+-/, ""),
      order: "descending",
    });
  },

  async listAccessHistory({ ports }, { cursor, since, ...ref }) {
    const { items, next } = await listHistory(ports, { since: timeOf(since) }, cursor, ref);
    return { items: items.filter((item) => "person" in item), next };
  },

  getOperation: ({ ports }, { id }) => viewOperation(ports, id),
  listRevisions: async ({ ports }, ref) => ({ items: await listRevisions(ports, ref) }),
  getRevision: ({ ports }, { number, ...ref }) => readRevision(ports, ref, number),

  queryVersions: ({ ports, providers, caller }, { kind, body }) =>
    answerQuery(ports, providers, { kind, name: "versions", caller, input: body }),
  queryImport: ({ ports, providers, caller }, { kind, body }) =>
    answerQuery(ports, providers, { kind, name: "import", caller, input: body }),
  queryJoin: ({ ports, providers, caller }, { kind, body }) =>
    answerQuery(ports, providers, { kind, name: "join", caller, input: body }),

  async getIdentity({ ports, caller }) {
    const teams = teamsOf(caller, (await readSettings(ports)).teams);
    return { caller, teams: teams.map(({ roles: _, ...team }) => team) };
  },

  getOpenApi: async () => openApiDocument(),
  mayView: allowed,
  mayPlan: allowed,
  mayOperate: allowed,
  mayApprove: allowed,
  mayReadKubeconfigs: allowed,
  mayBreakGlass: allowed,
  mayAdminister: allowed,
} satisfies Partial<Handlers>;
