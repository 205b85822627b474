import * as z from "zod";
import { SECOND } from "../../engine/clock.ts";
import { SlipwayError, TransientError } from "../../engine/errors.ts";
import { exchange, readReply, type VendorApi, type VendorConnection, type VendorRequest } from "../http.ts";

const CARRY_ON = "carry on with: slipway reconcile";
const STORE_TOKEN = "Store a Read & Write token of the cluster's project with: slipway credential set hetzner";
const PATIENCE_SECONDS = 600;
const LONGEST_ACTION_SECONDS = 15;

const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
const fieldsSchema = z.object({
  error: z.object({
    details: z.object({ fields: z.array(z.object({ name: z.string(), messages: z.array(z.string()) })) }),
  }),
});

function readError(json: unknown): { code: string; message: string; isSigned: true } | undefined {
  const error = errorSchema.safeParse(json).data?.error;
  if (error === undefined) return undefined;
  const fields = fieldsSchema.safeParse(json).data?.error.details.fields ?? [];
  const details = fields.map(({ name, messages }) => `; ${name}: ${messages.join(", ")}`).join("");
  return { code: error.code, message: `${error.message}${details} (${error.code})`, isSigned: true };
}

const API: VendorApi = {
  name: "Hetzner",
  timeoutSeconds: 20,
  remedies: { 401: STORE_TOKEN, 403: STORE_TOKEN, 404: `Something was removed meanwhile, so ${CARRY_ON}` },
  outageRemedy: `See status.hetzner.com, then ${CARRY_ON}`,
  readError,
};

export const busy = (message: string): TransientError =>
  new TransientError("HetznerBusy", message, { remedy: API.outageRemedy, patienceSeconds: PATIENCE_SECONDS });

export const inUse = (message: string): TransientError =>
  new TransientError("StillInUse", message, {
    remedy: `Detach what uses it in Hetzner's console, then ${CARRY_ON}`,
    patienceSeconds: PATIENCE_SECONDS,
  });

/** It lasts for minutes or days, so the operation fails at once, and the sweep tries again at growing intervals. */
const noCapacity = (message: string): TransientError =>
  new TransientError("NoCapacity", message, { remedy: "Wait, or choose another size.", patienceSeconds: 0 });

const refused = (name: string, remedy: string) => (message: string) => new SlipwayError(name, message, { remedy });

/** One status stands for both passing and lasting faults, so the code decides. */
const BY_CODE = new Map<string, (message: string) => SlipwayError>(
  Object.entries({
    conflict: busy,
    locked: busy,
    maintenance: busy,
    resource_in_use: inUse,
    resource_unavailable: noCapacity,
    placement_error: noCapacity,
    // A request is refilled each second. `RateLimit-Reset` is when all of them are, which may be in an hour.
    rate_limit_exceeded: (message: string) =>
      new TransientError("RateLimited", message, {
        remedy: `See what else uses the project's API, such as a cloud controller manager, then ${CARRY_ON}`,
        patienceSeconds: PATIENCE_SECONDS,
        retryAfterSeconds: 10,
      }),
    resource_limit_exceeded: refused("QuotaExceeded", `Ask for a higher limit in Hetzner's console, then ${CARRY_ON}`),
    protected: refused("HetznerRefused", `Lift its protection in Hetzner's console, then ${CARRY_ON}`),
  }),
);

export async function send<T>(connection: VendorConnection, request: VendorRequest, schema: z.ZodType<T>): Promise<T> {
  const reply = await exchange(API, connection, request);
  const { status } = reply.response;
  // After a 5xx a write may have been carried out, whatever the code says.
  const error = status >= 400 && status < 500 ? readError(reply.json) : undefined;
  const toError = error && BY_CODE.get(error.code);
  if (toError) throw toError(`Hetzner answered ${reply.what} with ${status}: ${error.message}`);
  return readReply(API, reply, schema);
}

/** A reply has its value under a key that names the type. */
export const under = <T>(key: string, schema: z.ZodType<T>): z.ZodType<T> =>
  z.object({ [key]: schema }).transform((body) => body[key] as T);

const nextPageSchema = under("meta", under("pagination", under("next_page", z.number().nullable())));

export async function listAll<T>(
  connection: VendorConnection,
  collection: string,
  schema: z.ZodType<T>,
  filter: Record<string, string> = {},
): Promise<T[]> {
  const pageSchema = z.intersection(
    under(collection, z.array(schema)).transform((items) => ({ items })),
    nextPageSchema.transform((next) => ({ next })),
  );
  const all: T[] = [];
  for (let page: number | null = 1; page !== null; ) {
    const query: URLSearchParams = new URLSearchParams({ ...filter, page: String(page), per_page: "50" });
    const { items, next } = await send(connection, { method: "GET", path: `/${collection}?${query}` }, pageSchema);
    all.push(...items);
    page = next;
  }
  return all;
}

const actionSchema = z.object({
  id: z.number(),
  command: z.string(),
  status: z.string(),
  error: z.object({ message: z.string() }).nullish(),
});
const actionsSchema = z.union([
  under("actions", z.array(actionSchema)),
  under("action", actionSchema).transform((action) => [action]),
]);

/** Starts an action and waits for it, since it can still fail, and locks its resource against the next one. */
export async function perform(connection: VendorConnection, path: string, body: object): Promise<void> {
  let actions = await send(connection, { method: "POST", path, body }, actionsSchema);
  for (let seconds = 0; ; seconds++) {
    const failed = actions.find(({ status }) => status === "error");
    if (failed) throw busy(`Hetzner's action ${failed.command} has failed: ${failed.error?.message}`);
    const running = actions.filter(({ status }) => status === "running");
    if (running.length === 0) return;
    if (seconds === LONGEST_ACTION_SECONDS) throw busy(`Hetzner's action ${running[0]?.command} is still running.`);
    await connection.clock.sleep(SECOND);
    const query = running.map(({ id }) => `id=${id}`).join("&");
    actions = await send(connection, { method: "GET", path: `/actions?${query}` }, actionsSchema);
  }
}
