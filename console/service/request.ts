import type { ProblemDetails } from "../../schemas/api/bodies.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import type { RouteInput, RouteReply } from "../../schemas/api/route.ts";
import type { RouteId, Routes } from "../../schemas/api/routes.ts";
import { storedToken } from "./token.ts";

class RequestError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

const CONSOLE_STOPPED: Failure = {
  code: "ConsoleStopped",
  message: "The command that serves this page has ended, or does not answer.",
  remedy: 'Run "slipway console" again, and open the link that it prints.',
};

/** Shorter than the CLI's own retries, during which the page would show stale data as if it were live. */
const READ_SECONDS = 10;

const NO_ANSWER: Failure = {
  code: "NoAnswer",
  message: `There was no answer in ${READ_SECONDS} seconds.`,
  remedy: "It may be overloaded, or its machine asleep. Nothing that it accepted is lost.",
};

/** In place of the service's remedies that name CLI commands. */
const REMEDIES: Record<string, string> = {
  ServiceUnreachable: "Nothing that it accepted is lost.",
  ApprovalOutdated: "Go back, and review what waits now.",
  NothingToApprove: "Go back to see where it stands.",
  NothingToPromote: "Go back to see where it stands.",
  NothingToResume: "Go back to see where it stands.",
  NothingToCancel: "Go back to see where it stands.",
};

/** The routes that the page may call, by method and path: it has the table's types, but cannot load its values. */
type PageRoutes = {
  [Id in RouteId as Routes[Id] extends { console: true }
    ? `${Routes[Id]["method"]} ${Routes[Id]["path"]}`
    : never]: Routes[Id];
};

export function call<Line extends keyof PageRoutes>(
  line: Line,
  input: RouteInput<PageRoutes[Line]>,
): Promise<RouteReply<PageRoutes[Line]>> {
  const { body, cursor, ...values } = input as { body?: object } & Record<string, string>;
  const [method = "", template = ""] = line.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_match, name: string) => encodeURIComponent(values[name] ?? ""));
  return request(method, cursor === undefined ? path : `${path}?cursor=${encodeURIComponent(cursor)}`, body);
}

export async function request<Reply>(method: string, path: string, body?: object): Promise<Reply> {
  const headers = { authorization: `Bearer ${storedToken()}`, "content-type": "application/json" };
  const signal = method === "GET" ? AbortSignal.timeout(READ_SECONDS * 1000) : undefined;
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new RequestError(signal?.aborted ? NO_ANSWER : CONSOLE_STOPPED);
  });
  if (response.ok) return response.status === 204 ? (undefined as Reply) : response.json();
  const { code, detail, remedy, problems }: ProblemDetails = await response.json();
  throw new RequestError({ code, message: detail, remedy: REMEDIES[code] ?? remedy, problems });
}

export function failureOf(error: unknown): Failure {
  if (error instanceof RequestError) return error.failure;
  const remedy = "Reload the page, and use a CLI of the service's version.";
  return { code: "UnexpectedReply", message: `An answer could not be read: ${error}`, remedy };
}
