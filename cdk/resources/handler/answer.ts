import { toFailure } from "../../../client/errors.ts";
import type { ResourceView } from "../../../schemas/api/bodies.ts";
import { parsePath, valueAt } from "../../../schemas/values/path.ts";
import { suggestOneOf } from "../../../schemas/values/suggest.ts";
import { describeProblem } from "../problems.ts";
import { attributeName } from "../properties.ts";
import { failure } from "./change.ts";
import { formatIdentity, type Job, parseIdentity } from "./job.ts";

/** CloudFormation takes 4,096 bytes in all. */
const MOST_BYTES = { data: 3000, reason: 1000 };

type Data = Record<string, string>;

/** The outputs that the app uses. A rollback gives an empty text for one that is missing. */
export function attributesOf({ request, isRollback }: Job, stored: ResourceView | undefined): Data {
  const outputs = stored?.status.outputs ?? {};
  const entries = (request.ResourceProperties.Outputs ?? []).map((path) => {
    const value = valueAt(outputs, parsePath(path)) ?? (isRollback ? "" : undefined);
    if (value !== undefined) return [attributeName(path), typeof value === "string" ? value : JSON.stringify(value)];
    throw failure({
      code: "NoSuchOutput",
      message: `It has no output ${path}`,
      remedy: suggestOneOf(path, Object.keys(outputs)),
    });
  });
  const data: Data = Object.fromEntries(entries);
  if (Buffer.byteLength(JSON.stringify(data)) <= MOST_BYTES.data) return data;
  if (isRollback) return attributesOf({ request, isRollback }, undefined);
  const message = `The outputs that the app uses are larger than ${MOST_BYTES.data} bytes`;
  throw failure({ code: "OutputsTooLarge", message, remedy: "Use fewer, or name single fields." });
}

/** A rollback succeeds whatever went wrong, since one that fails blocks the stack. */
export async function answer(job: Job, { Data, error }: { Data?: Data; error?: unknown }): Promise<void> {
  const { RequestId, StackId, LogicalResourceId, ResponseURL } = job.request;
  const hasFailed = error !== undefined && !job.isRollback;
  const PhysicalResourceId = physicalIdOf(job, hasFailed);
  const Reason = error === undefined ? undefined : reasonFor(job, error);
  const reply = { Status: hasFailed ? "FAILED" : "SUCCESS", Reason, PhysicalResourceId, LogicalResourceId };
  console.log(JSON.stringify({ ...reply, StackId, RequestId }));
  // As bytes, because text would get a content type, which the URL is not signed for.
  const body = Buffer.from(JSON.stringify({ ...reply, StackId, RequestId, Data }));
  const { ok, status } = await fetch(ResponseURL, { method: "PUT", body, signal: AbortSignal.timeout(30_000) });
  if (!ok) throw new Error(`CloudFormation answered ${status}.`);
}

/** A Delete follows a failed Create, with the ID given here. It finds nothing to do unless the resource is new. */
function physicalIdOf({ request, identity, isRollback }: Job, hasFailed: boolean): string {
  const before = request.PhysicalResourceId;
  if (before !== undefined && (hasFailed || isRollback || !identity)) return before;
  return identity && (identity.isNew || !hasFailed) ? formatIdentity(identity, hasFailed) : "not-created";
}

function reasonFor({ request, identity }: Job, error: unknown): string {
  const { code, message, remedy, problems } = toFailure(error);
  const ref = (identity ?? parseIdentity(request.PhysicalResourceId))?.ref;
  const details = (problems?.length ? problems : [{ message, remedy }]).map(describeProblem).join(" ");
  const text = [ref, code, details.replace(/slipway apply --(adopt|take-over)/g, 'claim: "$1"')]
    .filter(Boolean)
    .join(": ");
  return new TextDecoder().decode(Buffer.from(text).subarray(0, MOST_BYTES.reason), { stream: true });
}
