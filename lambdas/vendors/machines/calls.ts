import type { Failure } from "../../../schemas/api/problem.ts";
import type { MachineVendor } from "../../../schemas/kinds/k0s/machine-vendors.ts";
import { SlipwayError, TransientError, toFailure } from "../../engine/errors.ts";
import type { Ports } from "../../engine/ports.ts";
import { Redactor } from "../../engine/redactor.ts";
import { readCredential } from "../../engine/secrets.ts";
import { UnansweredError, type VendorConnection } from "../http.ts";
import type { Driver, Scope } from "./driver.ts";

// The worker that logs in to hosts holds no vendor's token. So it sends a driver's calls to a function that does.

export interface Account {
  provider: MachineVendor;
  /** The credential's. */
  name: string;
}

export interface Call {
  account: Account;
  scope: Scope;
  method: keyof Driver;
  args: unknown[];
}

export type Reply =
  | { result?: unknown }
  | { failure: Failure; retry?: { patienceSeconds: number; retryAfterSeconds: number }; isUnanswered: boolean };

/** If a call may have arrived and its reply has not, this throws an `UnansweredError`. */
export type SendCall = (call: Call) => Promise<Reply>;

export type Drivers = Record<MachineVendor, (connection: Omit<VendorConnection, "apiUrl">, scope: Scope) => Driver>;

export type CallPorts = Pick<Ports, "clock" | "vault" | "presetCredential"> & {
  store: Pick<Ports["store"], "serviceId">;
};

/** What cannot carry a mark is known by its name, so the caller is not free to choose the prefix. */
function requireOwnPrefix({ mark: { resourceId }, prefix }: Scope): void {
  if (/^[0-9a-f]{8,}$/.test(resourceId) && prefix.endsWith(`-${resourceId.slice(0, 8)}`)) return;
  throw new SlipwayError("NotOwned", `Names that start with ${prefix} are not those of the resource ${resourceId}.`, {
    remedy: "Slipway makes no such call. See who has invoked the function that calls the machines' vendor.",
  });
}

export function answerCalls(ports: CallPorts, drivers: Drivers): SendCall {
  return async ({ account, scope, method, args }) => {
    const redactor = new Redactor();
    try {
      // An offer reads nothing of a cluster, and the preview of a new one has no ID yet.
      if (method !== "offer") requireOwnPrefix(scope);
      // Whoever sends a call reaches only what this service has marked.
      const mark = { ...scope.mark, serviceId: await ports.store.serviceId() };
      const token = await readCredential(ports, account);
      redactor.conceal(token);
      const driver = drivers[account.provider]({ token, clock: ports.clock }, { ...scope, mark });
      return { result: await (driver[method] as (...given: unknown[]) => Promise<unknown>)(...args) };
    } catch (error) {
      if (!(error instanceof SlipwayError)) throw error;
      const retry =
        error instanceof TransientError
          ? { patienceSeconds: error.patienceSeconds, retryAfterSeconds: error.retryAfterSeconds }
          : undefined;
      return { failure: redactor.redact(toFailure(error)), retry, isUnanswered: error instanceof UnansweredError };
    }
  };
}

export function driverOver(send: SendCall, account: Account, scope: Scope): Driver {
  const calling =
    (method: keyof Driver) =>
    async (...args: unknown[]): Promise<never> => {
      const reply = await send({ account, scope, method, args });
      if (!("failure" in reply)) return reply.result as never;
      const { code, message, ...details } = reply.failure;
      if (reply.retry === undefined) throw new SlipwayError(code, message, details);
      throw new (reply.isUnanswered ? UnansweredError : TransientError)(code, message, { ...details, ...reply.retry });
    };
  return {
    offer: calling("offer"),
    list: calling("list"),
    get: calling("get"),
    create: calling("create"),
    delete: calling("delete"),
    setRules: calling("setRules"),
    setTargets: calling("setTargets"),
    restart: calling("restart"),
    leftovers: calling("leftovers"),
  };
}
