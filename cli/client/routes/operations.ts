import {
  type Operation,
  type OperationSummary,
  operationSchema,
  operationSummarySchema,
  pageOf,
} from "../../../schemas/api/bodies.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { pathOf, type Requests } from "./requests.ts";

/** The record of work, done or under way. */
export class Operations {
  constructor(private readonly requests: Requests) {}

  get(id: string): Promise<Operation> {
    return this.requests.call(operationSchema, "GET", `/v1/operations/${encodeURIComponent(id)}`);
  }

  /** The first page, newest first. */
  async recent(ref: Ref): Promise<OperationSummary[]> {
    return (await this.requests.call(pageOf(operationSummarySchema), "GET", `${pathOf("resources", ref)}/operations`))
      .items;
  }

  /** All that are kept, newest first. */
  list(ref: Ref): Promise<OperationSummary[]> {
    return this.requests.list(operationSummarySchema, `${pathOf("resources", ref)}/operations`);
  }
}
