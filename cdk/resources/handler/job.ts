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

export function formatIdentity({ ref, owner, isNew }: Identity, hasFailed: boolean): string {
  return `${ref}:${owner}:${hasFailed ? "unfinished" : isNew ? "made" : "found"}`;
}

/** Gives nothing for an ID that is not ours, such as one that CloudFormation has invented. */
export function parseIdentity(id = ""): (Identity & Ref & { isUnfinished: boolean }) | undefined {
  const [, ref = "", owner = "", origin] = /^([^:]+):(cdk-[^:]+):(made|unfinished|found)$/.exec(id) ?? [];
  const parsed = parseRef(ref);
  return parsed && { ...parsed, ref, owner, isNew: origin !== "found", isUnfinished: origin === "unfinished" };
}

export const stackNameOf = (stackId: string): string => stackId.split("/")[1] ?? "";

/** Without any stack's ID or a nested one's random name, so that the try after a rollback finds what the last one left. */
export function ownerOf({ LogicalResourceId, ResourceProperties: { RootStack, Address } }: Request): string {
  const place = [RootStack.replace(/\/[^/]*$/, ""), Address, LogicalResourceId].join("/");
  const hash = createHash("sha256").update(place).digest("hex").slice(0, 12);
  return `cdk-${stackNameOf(RootStack).toLowerCase().slice(0, 40)}-${hash}`;
}
