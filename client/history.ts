import type { OperationSummary } from "../schemas/api/bodies.ts";
import type { Ref } from "../schemas/kinds/registry.ts";
import type { ApiClient } from "./api.ts";

/** A resource's operations, newest first. It reads no page past `since`. */
export async function operationsSince(
  api: ApiClient,
  ref: Ref,
  since: string | undefined,
): Promise<OperationSummary[]> {
  const operations: OperationSummary[] = [];
  let cursor: string | undefined;
  do {
    const { items, next } = await api.call("listOperations", { ...ref, cursor });
    const recent = items.filter(({ createdAt }) => since === undefined || Date.parse(createdAt) >= Date.parse(since));
    operations.push(...recent);
    cursor = recent.length < items.length ? undefined : next;
  } while (cursor !== undefined);
  return operations;
}
