import type { Operation } from "../../schemas/api/bodies.ts";
import { REASON_HEADERS } from "../../schemas/api/reason.ts";
import type { CheckedInput } from "../../schemas/api/route.ts";
import type { Routes } from "../../schemas/api/routes.ts";
import { readRequestBody } from "../../schemas/formats/index.ts";
import { formatRef, parseRef, type Ref } from "../../schemas/kinds/registry.ts";
import type { Resource } from "../../schemas/kinds/resource.ts";
import { InvalidInputError } from "../engine/errors.ts";
import type { ResourceRecord } from "../engine/records.ts";
import type { Submission } from "../engine/requests/submit.ts";
import { viewOperation } from "../engine/requests/views.ts";
import { reasonOf } from "./reason.ts";
import type { RequestContext } from "./request.ts";

// What the handlers that start an operation share.

export function accepted({ ports, http }: RequestContext, operationId: string): Promise<Operation> {
  http.header("Location", `/v1/operations/${operationId}`);
  return viewOperation(ports, operationId);
}

/** Changes with what is asked for, not with the status, so that a drift check never fails a precondition. */
export function etag({ uid, generation }: ResourceRecord): string {
  return `"${uid}:${generation}"`;
}

export function toSubmission(
  { caller, http }: RequestContext,
  query: CheckedInput<Routes["submitResource"]>,
): Submission {
  const { dryRun: preview = false, claim, set, fingerprint, overrideRollout: overrides } = query;
  const [ifMatch, ifNoneMatch] = [http.req.header("If-Match"), http.req.header("If-None-Match")];
  const expects: Submission["expects"] = (stored) =>
    (ifMatch === undefined || matches(ifMatch, stored)) && (ifNoneMatch === undefined || !matches(ifNoneMatch, stored));
  const reason = reasonOf(http);
  if (query.now && !reason?.message?.trim()) {
    const remedy = `Say why in the header ${REASON_HEADERS.message}.`;
    throw new InvalidInputError([{ field: "now", message: "needs a reason", remedy }]);
  }
  return {
    requestedBy: caller,
    reason,
    skipsWindow: query.now || undefined,
    preview,
    claim,
    set,
    fingerprint,
    alongWith: normalRefs(query.with),
    overrides,
    expects,
  };
}

function matches(header: string, stored: ResourceRecord | undefined): boolean {
  return stored !== undefined && header.split(",").some((tag) => ["*", etag(stored)].includes(tag.trim()));
}

/** A kind may have been given by either of its names. */
export function normalRefs(texts: string[] = []): string[] {
  return texts.flatMap((text) => parseRef(text) ?? []).map(formatRef);
}

/** Fails unless the body is the resource that the URL names. */
export function parseResource(body: Uint8Array, { kind, name }: Ref): Resource {
  const read = readRequestBody(body);
  if ("problems" in read) throw new InvalidInputError(read.problems);
  const { resource } = read;
  if (resource.kind === kind && resource.metadata.name === name) return resource;
  const field = resource.kind === kind ? "metadata.name" : "kind";
  const remedy = `Send it to .../${resource.kind}/${resource.metadata.name}.`;
  throw new InvalidInputError([{ field, message: "differs from the URL", remedy }]);
}
