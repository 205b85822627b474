import { AsyncLocalStorage } from "node:async_hooks";
import { MINUTE } from "../../support/clock.ts";
import type { Standing } from "./order.ts";
import type { Dice, Scheduler } from "./scheduler.ts";

/** One call of a Lambda function: a request to the API, or a step. */
export interface Invocation {
  name: string;
  startedAt: number;
  operationId?: string;
  runId?: string;
  standing?: Standing;
  isDead?: boolean;
  frozenUntil?: number;
  /** When each action's last call ended. */
  calls: Map<string, number>;
  kill(): void;
}

export interface Caller {
  invocation: Invocation;
  /** The call of a provider's `act` that is under way. The loop has been free to ask for leave since turn `since`. */
  call?: { action: string; since: number; isFirst: boolean };
}

export const callers = new AsyncLocalStorage<Caller>();

const FAULTS = {
  crash: 0.004,
  freeze: 0.001,
  store: 0.006,
  resend: 0.03,
  provider: 0.1,
  cluster: 0.05,
  host: 0.02,
  start: 0.15,
  event: 0.08,
};
export type Fault = keyof typeof FAULTS;

/** Carries every call that the service makes: late, twice, unanswered or not at all. */
export class Network {
  private odds: Partial<typeof FAULTS>;
  private outageEnd = 0;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly dice: Dice,
  ) {
    // A run without some faults gets further with the others.
    this.odds = Object.fromEntries(Object.entries(FAULTS).map(([name, odds]) => [name, odds * dice.pick(0, 1, 1, 3)]));
  }

  strikes(fault: Fault, what: string): boolean {
    if (!this.dice.chance(this.odds[fault] ?? 0)) return false;
    this.scheduler.note(`  ! ${fault}: ${what}`);
    return true;
  }

  startOutage(milliseconds: number): void {
    this.outageEnd = this.scheduler.now() + milliseconds;
  }

  get isDown(): boolean {
    return this.scheduler.now() < this.outageEnd;
  }

  heal(): void {
    this.odds = {};
    this.outageEnd = 0;
  }

  /** Runs `work` as a Lambda function, which may be killed at any of its calls. */
  invoke<T>(
    identity: Pick<Invocation, "name" | "operationId" | "runId" | "standing">,
    work: () => Promise<T>,
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      const kill = () => {
        invocation.isDead = true;
        reject(new Error("The function was killed."));
      };
      const invocation: Invocation = { ...identity, startedAt: this.scheduler.turn, calls: new Map(), kill };
      callers.run({ invocation }, work).then(resolve, reject);
    });
  }

  /** A store whose calls take time and fail. Like the AWS SDK, it sends a write again if the reply is lost. */
  around<T extends object>(name: string, store: T): T {
    const methods = Object.entries(store).map(([method, call]) => [
      method,
      async (...args: unknown[]) => {
        const what = `${callers.getStore()?.invocation.name}: ${name}.${method}`;
        const send = () => this.carry(what, () => call(...args));
        if (this.strikes("store", `${what} is refused`)) throw new Error("The store is unavailable.");
        const result = await send();
        if (!["put", "create", "delete"].includes(method)) return result;
        if (this.strikes("store", `${what} is not answered`)) throw new Error("The store did not answer.");
        if (!this.strikes("resend", what)) return result;
        await this.scheduler.sleep(this.dice.upTo(3000));
        return await send();
      },
    ]);
    return Object.fromEntries(methods);
  }

  /** A request to a provider, which `send` delivers. */
  async request(what: string, send: () => Promise<Response>): Promise<Response> {
    const { isDown } = this;
    const fault = this.dice.pick("429", "503", "no connection", "502 after", "lost reply", "stalled reply", "404 page");
    if (!isDown && !this.strikes("provider", `${what}: ${fault}`)) return await this.carry(what, send);

    const arrives = !isDown && ["502 after", "lost reply", "stalled reply"].includes(fault);
    await this.carry(what, async () => arrives && (await send()));
    if (fault === "stalled reply") return new Response(this.stalledBody());
    if (fault === "404 page") return new Response("<h1>Not Found</h1>", { status: 404 });
    const status = Number.parseInt(fault, 10);
    if (!status) throw new TypeError("fetch failed");
    return Response.json({ message: "Try later." }, { status, headers: status === 429 ? { "retry-after": "5" } : {} });
  }

  /** The headers have come, and then nothing does until the request's time is up. */
  private stalledBody(): ReadableStream {
    const timeout = new DOMException("The operation timed out.", "TimeoutError");
    return new ReadableStream({ start: (body) => this.scheduler.after(30_000, () => body.error(timeout)) });
  }

  /** The call of a killed function never returns. */
  carry<T>(what: string, effect: () => Promise<T>): Promise<T> {
    const { scheduler, dice } = this;
    const caller = callers.getStore()!;
    const { invocation } = caller;
    // As when the machine of an embedded service is suspended: the step outlives its lease.
    if (invocation.runId && this.strikes("freeze", what)) invocation.frozenUntil = scheduler.now() + 30 * MINUTE;
    const latency = dice.upTo(dice.chance(0.05) ? 2000 : 40);

    return new Promise((resolve, reject) => {
      const survives = (moment: string) => {
        if (!invocation.isDead && this.strikes("crash", `${moment} ${what}`)) invocation.kill();
        return !invocation.isDead;
      };
      scheduler.after(Math.max(latency, (invocation.frozenUntil ?? 0) - scheduler.now()), async () => {
        if (!survives("before")) return;
        await callers.run(caller, effect).then((result) => survives("after") && resolve(result), reject);
      });
    });
  }
}
