import { type Intent, optionsFor } from "../cli/client/routes/intent.ts";
import { pathOf, type Requests } from "../cli/client/routes/requests.ts";
import {
  type ApprovalRequest,
  type Claim,
  type Operation,
  operationSchema,
  type UploadGrant,
  type UploadRequest,
  uploadGrantSchema,
} from "../schemas/api/bodies.ts";
import type { RevisionDocument } from "../schemas/api/revisions.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import { type Resource, refOf } from "../schemas/kinds/resource.ts";
import type { RequestOptions } from "./transport.ts";

interface Terms {
  /** The resources that the same command changes, and that this one may have to wait for. */
  alongWith?: string[] | undefined;
  set?: string | undefined;
  overrideRollout?: string[] | undefined;
}

export interface ApplyTerms extends Terms {
  claim?: Claim | undefined;
}

/** Previewing, making and approving changes. */
export class Changes {
  constructor(private readonly requests: Requests) {}

  /** The preview that needs no permission to apply. */
  preview(resource: Resource, terms: ApplyTerms): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", pathOf("previews", refOf(resource)), {
      body: resource,
      query: queryFor(terms),
    });
  }

  previewDeletion(ref: Ref, deletion: Terms): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", `${pathOf("previews", ref)}/deletion`, optionsOf(deletion));
  }

  /** A preview of the stored spec, which fails if the service cannot reach the cluster or its hosts. */
  probe(ref: Ref): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", pathOf("probes", ref));
  }

  apply(resource: Resource, intent: Intent, terms: ApplyTerms): Promise<Operation> {
    const { query, headers } = optionsFor(intent);
    const options = { headers, query: { ...query, ...queryFor(terms) }, body: resource };
    return this.requests.call(operationSchema, "PUT", pathOf("resources", refOf(resource)), options);
  }

  applyRevision(ref: Ref, body: RevisionDocument, intent: Intent): Promise<Operation> {
    return this.requests.call(operationSchema, "PUT", pathOf("resources", ref), { ...optionsFor(intent), body });
  }

  delete(ref: Ref, intent: Intent, { orphan, ...deletion }: Terms & { orphan?: boolean }): Promise<Operation> {
    const { query, headers } = optionsFor(intent);
    const { query: terms, body } = optionsOf(deletion);
    const options = {
      headers,
      body,
      query: { ...query, orphan: orphan ? "true" : undefined, ...terms },
    };
    return this.requests.call(operationSchema, "DELETE", pathOf("resources", ref), options);
  }

  approve(ref: Ref, approval: ApprovalRequest): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", pathOf("approvals", ref), { body: approval });
  }

  check(ref: Ref): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", pathOf("checks", ref));
  }

  requestUpload(upload: UploadRequest): Promise<UploadGrant> {
    return this.requests.call(uploadGrantSchema, "POST", "/v1/uploads", { body: upload });
  }
}

/** API Gateway takes 10,240 bytes of request line and headers, of which a session's token may be a fifth. */
const LONGEST_LIST_IN_URL = 6000;

function fitsUrl(list: string[]): boolean {
  return encodeURIComponent(list.join()).length <= LONGEST_LIST_IN_URL;
}

/** An apply's body is taken, but its list only spares it a warning, so what does not fit is left off. */
function queryFor({ alongWith = [], set, claim, overrideRollout }: ApplyTerms): RequestOptions["query"] {
  const fitting = alongWith.filter((_ref, index) => fitsUrl(alongWith.slice(0, index + 1)));
  return { with: fitting.join() || undefined, set, claim, overrideRollout: overrideRollout?.join() || undefined };
}

function optionsOf({ alongWith = [], ...terms }: Terms): RequestOptions {
  if (fitsUrl(alongWith)) return { query: queryFor({ ...terms, alongWith }) };
  return { query: { ...queryFor(terms), with: "body" }, body: alongWith };
}
