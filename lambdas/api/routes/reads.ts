import * as z from "zod";
import {
  healthSchema,
  operationSchema,
  operationSummarySchema,
  pageOf,
  type ResourceSummary,
  resourceSummarySchema,
  resourceViewSchema,
  serviceInfoSchema,
} from "../../../schemas/api/bodies.ts";
import { parseRef } from "../../../schemas/kinds/registry.ts";
import { messageOf } from "../../engine/errors.ts";
import { readPauses } from "../../engine/pause.ts";
import { existing } from "../../engine/requests/accept.ts";
import { readKubeconfig } from "../../engine/requests/kubeconfig.ts";
import { shownResource } from "../../engine/requests/masking.ts";
import {
  summarizeHistory,
  summarizeResource,
  summarizeUnreadable,
  viewHealth,
  viewOperation,
  viewPause,
} from "../../engine/requests/views.ts";
import { etagOf } from "../etag.ts";
import { boundedPage } from "../pages.ts";
import { CURSOR_QUERY, kindNamed, type Route, refParam, valid } from "../route.ts";

const read = { method: "get", status: 200 } as const;

export const readRoutes: Route[] = [
  {
    ...read,
    path: "/v1/service",
    summary: "Identify the service.",
    reply: serviceInfoSchema,
    async handle({ ports }) {
      const pauses = await readPauses(ports);
      return { id: await ports.store.serviceId(), mode: ports.mode, paused: viewPause(pauses()) };
    },
  },
  {
    ...read,
    path: "/v1/health",
    summary: "Say whether the schedule runs.",
    reply: healthSchema,
    handle: ({ ports }) => viewHealth(ports),
  },
  {
    ...read,
    path: "/v1/resources",
    summary: "List resources, without their specs.",
    query: { ...CURSOR_QUERY, kind: "Only this kind." },
    reply: pageOf(resourceSummarySchema),
    async handle({ ports, http }) {
      const { kind, cursor } = http.req.query();
      const unreadable: ResourceSummary[] = [];
      const onUnreadable = (resource: string, error: unknown): void => {
        ports.log.error("Passed over", { resource, error: messageOf(error) });
        const ref = parseRef(resource);
        if (ref) unreadable.push(summarizeUnreadable(ref, error, ports.clock.now()));
      };
      return boundedPage(cursor, {
        async read(cursor) {
          const { items, next } = await ports.store.resources.list({
            kind: kind ? kindNamed(kind) : undefined,
            cursor,
            onUnreadable,
          });
          const pauses = await readPauses(ports);
          return { items: [...items.map((resource) => summarizeResource(resource, pauses)), ...unreadable], next };
        },
        keyOf: ({ kind, metadata }) => `${kind}/${metadata.name}`,
        order: "ascending",
      });
    },
  },
  {
    ...read,
    path: "/v1/resources/{kind}/{name}",
    summary: "Read a resource.",
    reply: resourceViewSchema,
    async handle(call) {
      const { store } = call.ports;
      const ref = refParam(call);
      const resource = existing(await store.resources.get(ref), ref);
      const { spec } = await shownResource(call.ports, resource.desired.revision);
      const { status, ...envelope } = summarizeResource(resource, await readPauses(call.ports));
      call.http.header("ETag", etagOf(resource));
      return { ...envelope, spec, status };
    },
  },
  {
    ...read,
    path: "/v1/resources/{kind}/{name}/operations",
    summary: "List a resource's operations, newest first.",
    query: CURSOR_QUERY,
    reply: pageOf(operationSummarySchema),
    async handle(call) {
      const { store, clock } = call.ports;
      const ref = refParam(call);
      const resource = await store.resources.get(ref);
      return boundedPage(call.http.req.query("cursor"), {
        async read(cursor) {
          const { items, next } = await store.operations.listFor(ref, cursor);
          return { items: summarizeHistory(items, resource, await readPauses(call.ports), clock.now()), next };
        },
        keyOf: ({ id }) => id,
        order: "descending",
      });
    },
  },
  {
    ...read,
    path: "/v1/operations/{id}",
    summary: "Read an operation, with its plan and progress.",
    reply: operationSchema,
    handle: ({ ports, http }) => viewOperation(ports, valid(z.string().max(64), http.req.param("id"), "id")),
  },
  {
    ...read,
    path: "/v1/kubeconfigs/{kind}/{name}",
    summary: "Read a cluster's kubeconfig. Each read is logged with its caller.",
    reply: z.string(),
    replyType: "application/yaml",
    handle: (call) => readKubeconfig(call.ports, refParam(call), call.caller),
  },
];
