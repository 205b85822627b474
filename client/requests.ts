import type { Claim, Operation } from "../schemas/api/bodies.ts";
import { IN_BODY } from "../schemas/api/parameters.ts";
import type { RevisionDocument } from "../schemas/api/revisions.ts";
import type { RouteInput } from "../schemas/api/route.ts";
import type { Routes } from "../schemas/api/routes.ts";
import { formatRef, type Ref } from "../schemas/kinds/registry.ts";
import type { Resource } from "../schemas/kinds/resource.ts";
import type { Selector } from "../schemas/values/selector.ts";
import type { ApiClient } from "./api.ts";
import { ClientError } from "./errors.ts";
import type { Tracked } from "./track.ts";
import type { FileUpload } from "./upload.ts";

interface CommonRequest extends Tracked {
  /** Sent just before the submission: a preview does not need them. */
  uploads?: FileUpload[] | undefined;
  /** The resources that the same command changes, and that this one may have to wait for. */
  with?: string[] | undefined;
  set?: string | undefined;
  overrideRollout?: string[] | undefined;
  /** Waits for no window. */
  now?: boolean | undefined;
}

export interface ApplyRequest extends CommonRequest {
  type: "apply";
  body: Resource | RevisionDocument;
  claim?: Claim | undefined;
}

export interface DeleteRequest extends CommonRequest {
  type: "delete";
  orphan?: boolean | undefined;
  /** What chose the resource, and has to match it still. */
  selector?: Selector | undefined;
  /** It waits for the other changes, and is dropped if one of them fails. */
  isPrune?: boolean;
}

interface RestoreRequest extends CommonRequest {
  type: "restore";
  body: RouteInput<Routes["restoreBackup"]>["body"];
}

/** A change of one resource. It is sent twice: as a preview, and then for real. */
export type ChangeRequest = ApplyRequest | DeleteRequest | RestoreRequest;

/** Previews through the routes that need only the planner's permission. */
export function sendAsPlanner(api: ApiClient, request: ApplyRequest | DeleteRequest): Promise<Operation> {
  return request.type === "apply"
    ? api.call("previewResource", fitApply(request))
    : api.call("previewDeletion", fitDeletion(request));
}

/** Previews through the route that will make the change, so that a missing permission shows before any question. */
export async function sendDryRun(api: ApiClient, request: ChangeRequest): Promise<Operation> {
  const preview = await send(api, request, { dryRun: true });
  // Labels that change after this check outdate the preview, which stops the deletion too.
  if (request.type === "delete" && request.selector) await requireMatch(api, request, request.selector);
  return preview;
}

/** Fails with 412 unless the resource is still as `preview` found it. `exactly` also holds it to those actions. */
export function sendChange(
  api: ApiClient,
  request: ChangeRequest,
  preview: Operation,
  exactly: boolean,
): Promise<Operation> {
  if (exactly) return send(api, request, { fingerprint: preview.fingerprint });
  const { uid, generation } = preview.resource;
  return send(api, request, {
    headers: generation === 0 ? { "if-none-match": "*" } : { "if-match": `"${uid}:${generation}"` },
  });
}

function send(
  api: ApiClient,
  request: ChangeRequest,
  mode: { dryRun?: boolean; fingerprint?: string | undefined; headers?: Record<string, string> },
): Promise<Operation> {
  switch (request.type) {
    case "apply":
      return api.call("submitResource", { ...fitApply(request), ...mode });
    case "delete":
      return api.call("deleteResource", { ...fitDeletion(request), ...mode });
    case "restore":
      return api.call("restoreBackup", { ...request, ...mode });
  }
}

async function requireMatch(api: ApiClient, ref: Ref, selector: Selector): Promise<void> {
  if (selector.matches((await api.call("getResource", ref)).metadata.labels)) return;
  const message = `It no longer matches ${selector.text}, so it was left as it is.`;
  throw new ClientError("NoLongerSelected", message, `See who changed it with: slipway history ${formatRef(ref)}`);
}

/** API Gateway takes 10,240 bytes of request line and headers, of which a session's token may be a fifth. */
const LONGEST_LIST_IN_URL = 6000;

function fitsUrl(list: string[] = []): boolean {
  return encodeURIComponent(list.join()).length <= LONGEST_LIST_IN_URL;
}

/** The body holds the resource, so what does not fit the URL is left off. That only brings back a warning. */
function fitApply(request: ApplyRequest): ApplyRequest {
  return { ...request, with: request.with?.filter((_ref, index, all) => fitsUrl(all.slice(0, index + 1))) };
}

function fitDeletion(request: DeleteRequest): DeleteRequest & { body?: string[] | undefined } {
  return fitsUrl(request.with) ? request : { ...request, with: [IN_BODY], body: request.with };
}
