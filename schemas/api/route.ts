import type * as z from "zod";
import type { TeamRule } from "./teams.ts";

/** Each is a managed policy of a deployed service. */
export const PERMISSIONS = [
  "viewer",
  "planner",
  "operator",
  "approver",
  "kubeconfig reader",
  "break-glass",
  "administrator",
] as const;
export type Permission = (typeof PERMISSIONS)[number];

export type Method = "GET" | "PUT" | "POST" | "DELETE";

/** One row of the table in `routes.ts`. */
export interface ApiRoute {
  method: Method;
  /**
   * Its IAM pattern has a wildcard from the first parameter on, which also matches slashes. So routes that share a
   * method and everything before that parameter must share their permission.
   */
  path: string;
  summary: string;
  /** The narrowest one that allows it. */
  permission: Permission;
  /** Whether the console's page may call it. Never for what gives out a secret or submits a spec. */
  console?: true;
  /** What a team needs for it. Without this, it is closed to teams. */
  teams?: TeamRule;
  /** It changes the resource that it names, so for the Settings it needs an administrator. */
  guardsSettings?: true;
  /** Each schema reads its parameter from text. Those that `path` does not name are in the query. */
  parameters?: Record<string, z.ZodType>;
  body?: z.ZodType;
  /** The router leaves the body to the handler, because it may be YAML or absent. */
  rawBody?: true;
  status: 200 | 202 | 204;
  reply?: z.ZodType;
  /** For a reply that is not JSON. */
  replyType?: string;
}

type Details = Omit<ApiRoute, "method" | "path" | "permission">;

/** The method and the path keep their literal types, by which the console's page finds a route. */
export function route<M extends Method, P extends string, const D extends Details>(
  method: M,
  path: P,
  permission: Permission,
  details: D,
) {
  return { method, path, permission, ...details };
}

/**
 * The service cannot see a caller's policies, so the path has to say which one let a request in. Teams and
 * administrators reach their routes below a prefix, which no other policy allows.
 */
export const PREFIXES = { plain: "/v1", team: "/v1/team", admin: "/v1/admin" } as const;
export type Mount = keyof typeof PREFIXES;

export function mountedAt(mount: Mount, path: string): string {
  return PREFIXES[mount] + path.slice(PREFIXES.plain.length);
}

export function mountsOf({ teams, guardsSettings }: Pick<ApiRoute, "teams" | "guardsSettings">): Mount[] {
  return ["plain", ...(teams ? (["team"] as const) : []), ...(guardsSettings ? (["admin"] as const) : [])];
}

export const PATH_PARAMETER = /\{(\w+)\}/g;

export function isInPath({ path }: ApiRoute, parameter: string): boolean {
  return path.includes(`{${parameter}}`);
}

type Values<R> = R extends { parameters: infer Shape extends z.ZodRawShape } ? z.output<z.ZodObject<Shape>> : unknown;

/** What a caller gives: the parameters by name, and the body. */
export type RouteInput<R> = Values<R> &
  (R extends { rawBody: true }
    ? { body?: object }
    : R extends { body: infer Body }
      ? { body: z.input<Body> }
      : unknown);

/** The same, as a handler gets it once it has been checked. */
export type CheckedInput<R> = Values<R> &
  (R extends { body: infer Body; rawBody?: undefined; method: Method } ? { body: z.output<Body> } : unknown);

export type RouteReply<R> = R extends { reply: infer Reply } ? z.output<Reply> : undefined;
