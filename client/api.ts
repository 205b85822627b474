import type { Page, ResourceView } from "../schemas/api/bodies.ts";
import { DIRTY, REASON_HEADERS, type Reason } from "../schemas/api/reason.ts";
import {
  type ApiRoute,
  isInPath,
  mountedAt,
  PATH_PARAMETER,
  type Permission,
  type RouteInput,
  type RouteReply,
} from "../schemas/api/route.ts";
import { ROUTES, type RouteId, type Routes } from "../schemas/api/routes.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import { parseJson } from "../schemas/values/json.ts";
import { ClientError, hasStatus, unlessForbidden } from "./errors.ts";
import { isLoopback, type RequestLine, type RequestOptions, type Transport } from "./transport.ts";

type Input<Id extends RouteId> = RouteInput<Routes[Id]> & { headers?: Record<string, string> | undefined };
/** The input may be left out if nothing in it is required. */
type InputArgument<Id extends RouteId> = object extends Input<Id> ? [input?: Input<Id>] : [input: Input<Id>];
type Item<Id extends RouteId> = RouteReply<Routes[Id]> extends Page<infer T> ? T : never;
type ListId = { [Id in RouteId]: [Item<Id>] extends [never] ? never : Id }[RouteId];

const PERMISSION_ROUTES = {
  viewer: "mayView",
  planner: "mayPlan",
  operator: "mayOperate",
  approver: "mayApprove",
  "kubeconfig reader": "mayReadKubeconfigs",
  "break-glass": "mayBreakGlass",
  administrator: "mayAdminister",
} as const satisfies Record<Permission, RouteId>;

/** The service's HTTP API, typed by the table of routes: `api.call("getResource", { kind, name })`. */
export class ApiClient {
  /** Whether the service is on this machine, where polling is cheap and a lost connection means that it has stopped. */
  readonly isLocal: boolean;

  constructor(
    readonly transport: Transport,
    private readonly reason: Reason = {},
  ) {
    this.isLocal = isLoopback(transport.endpoint);
  }

  /** A client that gives the reason with each request that starts work. */
  withReason(reason: Reason): ApiClient {
    return new ApiClient(this.transport, reason);
  }

  async call<Id extends RouteId>(id: Id, ...[input]: InputArgument<Id>): Promise<RouteReply<Routes[Id]>> {
    return (await this.send(ROUTES[id], { ...input })) as RouteReply<Routes[Id]>;
  }

  /** Reads every page. */
  async list<Id extends ListId>(id: Id, ...[input]: InputArgument<Id>): Promise<Item<Id>[]> {
    const items: Item<Id>[] = [];
    let cursor: string | undefined;
    do {
      const page = (await this.send(ROUTES[id], { ...input }, cursor)) as Page<Item<Id>>;
      items.push(...page.items);
      cursor = page.next;
    } while (cursor !== undefined);
    return items;
  }

  async findResource(ref: Ref): Promise<ResourceView | undefined> {
    try {
      return await this.call("getResource", ref);
    } catch (error) {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    }
  }

  /** Whether a policy gives the permission, or a team's grant does for some resources. */
  allows(permission: Permission): Promise<boolean> {
    return this.isLetIn(ROUTES[PERMISSION_ROUTES[permission]]);
  }

  hasPolicy(policy: Permission | "team member"): Promise<boolean> {
    const route = ROUTES[policy === "team member" ? "getIdentity" : PERMISSION_ROUTES[policy]];
    const path = mountedAt(policy === "team member" ? "team" : "plain", route.path);
    return this.isLetIn({ ...route, path, teams: undefined });
  }

  private async isLetIn(line: RequestLine): Promise<boolean> {
    return (await unlessForbidden(this.transport.send(line))) !== undefined;
  }

  /** Of `input`, only what the route declares is sent. */
  private async send(
    route: ApiRoute,
    input: RequestOptions & Record<string, unknown>,
    cursor?: string,
  ): Promise<unknown> {
    const { method, parameters = {}, reply, replyType } = route;
    const path = route.path.replace(PATH_PARAMETER, (_match, name: string) => encodeURIComponent(String(input[name])));
    const names = Object.keys(parameters).filter((name) => !isInPath(route, name));
    // A list is joined with commas. An empty one, like a flag that is off, is left out.
    const query = Object.fromEntries(names.map((name) => [name, String(input[name] || "") || undefined]));
    const options = {
      query: cursor === undefined ? query : { ...query, cursor },
      headers: { ...(route.status === 202 && headersOf(this.reason)), ...input.headers },
      body: route.body && input.body,
    };
    const text = await this.transport.send({ ...route, path }, options);
    if (reply === undefined) return undefined;

    const parsed = reply.safeParse(replyType === undefined ? parseJson(text) : text);
    if (parsed.success) return parsed.data;
    const message = `The answer to ${method} ${path} is not one that this CLI understands.`;
    throw new ClientError("UnexpectedReply", message, "Check the endpoint, and use a CLI of the service's version.");
  }
}

function headersOf({ message, commit, isDirty }: Reason): Record<string, string> {
  return {
    ...(message && { [REASON_HEADERS.message]: encodeURIComponent(message) }),
    ...(commit && { [REASON_HEADERS.commit]: isDirty ? commit + DIRTY : commit }),
  };
}
