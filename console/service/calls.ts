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
import { failureOf, request } from "./request.ts";

// Every route here has to be in cli/console/routes.ts. `ref` is as in `doks/staging`.

export interface Session extends ConsoleSession {
  service: ServiceInfo;
}

export interface Detail {
  /** Undefined once it is deleted. Its history stays. */
  resource: ResourceView | undefined;
  history: Page<OperationSummary>;
  /** The one that was asked for, else the one that the status names, else the last. */
  operation: Operation | undefined;
}

export async function loadSession(): Promise<Session> {
  const session = await request<ConsoleSession>("GET", "/session");
  return { ...session, service: await request("GET", "/v1/service") };
}

export async function loadFleet(): Promise<ResourceSummary[]> {
  return (await list<ResourceSummary>("/v1/resources", Number.POSITIVE_INFINITY)).items;
}

export async function loadDetail(ref: string, operationId: string | undefined, historyPages: number): Promise<Detail> {
  const [resource, history] = await Promise.all([
    readIfAny<ResourceView>(`/v1/resources/${ref}`),
    list<OperationSummary>(`/v1/resources/${ref}/operations`, historyPages),
  ]);
  const id = operationId ?? resource?.status.operationId ?? history.items[0]?.id;
  const operation = id ? await readIfAny<Operation>(`/v1/operations/${encodeURIComponent(id)}`) : undefined;
  // The ID comes from the address, and a resource of another kind may have the same name.
  const kind = resource?.kind ?? history.items[0]?.resource.kind;
  const isItsOwn = operation && operation.resource.kind === kind && ref.endsWith(`/${operation.resource.name}`);
  return { resource, history, operation: isItsOwn ? operation : undefined };
}

export const approve = (ref: string, body: ApprovalRequest): Promise<Operation> =>
  request("POST", `/v1/approvals/${ref}`, body);
export const cancel = (ref: string, body: CancelRequest): Promise<Operation> =>
  request("POST", `/v1/cancellations/${ref}`, body);
export const reconcile = (ref: string): Promise<Operation> => request("POST", `/v1/checks/${ref}`);
export const preview = (ref: string): Promise<Operation> => request("POST", `/v1/probes/${ref}`);
export const pause = (ref: string, body: PauseRequest): Promise<undefined> => request("PUT", `/v1/pauses/${ref}`, body);
export const resume = (ref: string): Promise<undefined> => request("DELETE", `/v1/pauses/${ref}`);

async function list<Item>(path: string, mostPages: number): Promise<Page<Item>> {
  const all = await request<Page<Item>>("GET", path);
  for (let pages = 1; all.next !== undefined && pages < mostPages; pages++) {
    const { items, next } = await request<Page<Item>>("GET", `${path}?cursor=${encodeURIComponent(all.next)}`);
    all.items.push(...items);
    all.next = next;
  }
  return all;
}

async function readIfAny<Reply>(path: string): Promise<Reply | undefined> {
  try {
    return await request<Reply>("GET", path);
  } catch (error) {
    if (failureOf(error).code === "NotFound") return undefined;
    throw error;
  }
}
