import type {
  ApprovalRequest,
  Operation,
  OperationSummary,
  Page,
  ResourceSummary,
  ResourceView,
  ServiceInfo,
} from "../../schemas/api/bodies.ts";
import type { ConsoleSession } from "../../schemas/api/console.ts";
import type { CancelRequest, PauseRequest } from "../../schemas/api/control.ts";
import type { Rollout, RolloutMember } from "../../schemas/api/rollouts.ts";
import type { Ref } from "../../schemas/kinds/registry.ts";
import { call, failureOf, request } from "./request.ts";

// `ref` is as in `doks/staging`.

export interface ConnectedService extends ConsoleSession {
  service: ServiceInfo;
}

export interface Detail {
  /** Undefined once it is deleted. Its history stays. */
  resource: ResourceView | undefined;
  history: Page<OperationSummary>;
  /** The one that was asked for, else the one that the status names, else the last. */
  operation: Operation | undefined;
}

export async function loadSession(): Promise<ConnectedService> {
  const session = await request<ConsoleSession>("GET", "/session");
  return { ...session, service: await call("GET /v1/service", {}) };
}

export async function loadFleet(): Promise<ResourceSummary[]> {
  return (await readPages((cursor) => call("GET /v1/resources", { cursor }), Number.POSITIVE_INFINITY)).items;
}

export async function loadDetail(ref: string, operationId: string | undefined, historyPages: number): Promise<Detail> {
  const [resource, history] = await Promise.all([
    ifFound(call("GET /v1/resources/{kind}/{name}", split(ref))),
    readPages((cursor) => call("GET /v1/resources/{kind}/{name}/operations", { ...split(ref), cursor }), historyPages),
  ]);
  const id = operationId ?? resource?.status.operationId ?? history.items[0]?.id;
  const operation = id ? await ifFound(call("GET /v1/operations/{id}", { id })) : undefined;
  // The ID comes from the address, and a resource of another kind may have the same name.
  const kind = resource?.kind ?? history.items[0]?.resource.kind;
  const isItsOwn = operation && operation.resource.kind === kind && ref.endsWith(`/${operation.resource.name}`);
  return { resource, history, operation: isItsOwn ? operation : undefined };
}

export const approve = (ref: string, body: ApprovalRequest) =>
  call("POST /v1/approvals/{kind}/{name}", { ...split(ref), body });
export const cancel = (ref: string, body: CancelRequest) =>
  call("POST /v1/cancellations/{kind}/{name}", { ...split(ref), body });
export const reconcile = (ref: string) => call("POST /v1/checks/{kind}/{name}", split(ref));
export const preview = (ref: string) => call("POST /v1/probes/{kind}/{name}", split(ref));
export const pause = (ref: string, body: PauseRequest) => call("PUT /v1/pauses/{kind}/{name}", { ...split(ref), body });
export const resume = (ref: string) => call("DELETE /v1/pauses/{kind}/{name}", split(ref));

export async function loadRollouts(): Promise<Rollout[]> {
  return (await readPages((cursor) => call("GET /v1/rollouts", { cursor }), Number.POSITIVE_INFINITY)).items;
}

export async function loadRolloutMembers(id: string): Promise<RolloutMember[]> {
  return (await call("GET /v1/rollouts/{id}/members", { id })).items;
}

export const approveRollout = (id: string) => call("POST /v1/rollout-approvals/{id}", { id });
export const promoteRollout = (id: string, wave: number) =>
  call("POST /v1/rollout-promotions/{id}", { id, body: { wave } });
export const resumeRollout = (id: string) => call("POST /v1/rollouts/{id}/resumption", { id });
export const cancelRollout = (id: string) => call("POST /v1/rollouts/{id}/cancellation", { id });

/** The service takes a kind's short name too. */
function split(ref: string): Ref {
  const [kind, name] = ref.split("/");
  return { kind, name } as Ref;
}

async function readPages<Item>(read: (cursor?: string) => Promise<Page<Item>>, mostPages: number): Promise<Page<Item>> {
  const all = await read();
  for (let pages = 1; all.next !== undefined && pages < mostPages; pages++) {
    const { items, next } = await read(all.next);
    all.items.push(...items);
    all.next = next;
  }
  return all;
}

async function ifFound<Reply>(reply: Promise<Reply>): Promise<Reply | undefined> {
  try {
    return await reply;
  } catch (error) {
    if (failureOf(error).code === "NotFound") return undefined;
    throw error;
  }
}
