import { createHash } from "node:crypto";
import { parseRef, type Ref } from "../../../schemas/kinds/registry.ts";
import type { Resource } from "../../../schemas/kinds/resource.ts";
import type { Options, Properties } from "../properties.ts";

export interface Request {
  RequestType: "Create" | "Update" | "Delete";
  RequestId: string;
  StackId: string;
  LogicalResourceId: string;
  PhysicalResourceId?: string;
  ResponseURL: string;
  ResourceProperties: Properties;
}

/** One request on its way, as the state machine hands it from step to step. Each step is safe to repeat. */
export interface Job {
  request: Request;
  startedAt?: number;
  isRollback?: boolean;
  identity?: Identity | undefined;
  /** With its tokens filled in and its objects uploaded. */
  resource?: Resource;
  /** The preview, and then the change. */
  operationId?: string | undefined;
  /** What it is waiting for. */
  note?: string;
  /** 0 once CloudFormation has its answer. */
  waitSeconds?: number;
}

/** What the physical ID holds. */
export interface Identity {
  ref: string;
  /** The set that marks the resource as this construct's. */
  owner: string;
  /** Nothing had this name before, so a rollback destroys nothing that someone had. */
  isNew: boolean;
}

export const optionsOf = ({ request }: Job): Options => JSON.parse(request.ResourceProperties.Options);

export function formatIdentity({ ref, owner, isNew }: Identity): string {
  return `${ref}:${owner}:${isNew ? "made" : "found"}`;
}

/** Gives nothing for an ID that is not ours, such as one that CloudFormation has invented. */
export function parseIdentity(id = ""): (Identity & Ref) | undefined {
  const [, ref = "", owner = "", origin] = /^([^:]+):(cdk-[^:]+):(made|found)$/.exec(id) ?? [];
  const parsed = parseRef(ref);
  return parsed && { ...parsed, ref, owner, isNew: origin === "made" };
}

export const stackNameOf = ({ StackId }: Request): string => StackId.split("/")[1] ?? "";

/** Without the stack's own ID, so that a stack which is made again after a rollback finds what the last try left. */
export function ownerOf(request: Request): string {
  const place = `${request.StackId.replace(/\/[^/]*$/, "")}/${request.LogicalResourceId}`;
  const hash = createHash("sha256").update(place).digest("hex").slice(0, 12);
  return `cdk-${stackNameOf(request).toLowerCase().slice(0, 40)}-${hash}`;
}
