import type { SimulatedReply } from "./reply.ts";

export interface InterceptedRequest {
  method: string;
  /** Without the query. */
  path: string;
  query: Record<string, string>;
  /** Whether it would change something or mint credentials. */
  isWrite: boolean;
  /** The ID of the cluster, in a request to its own API. */
  cluster?: string;
}

/** Before the request is handled, or after it is committed and before it is answered. */
export type Moment = "before" | "after";

/** The connection is cut, or stays open after the headers and the first byte. */
export type Silence = "drop" | "stall";

interface Late {
  /** A request that fails "before" still takes effect, this much later by the simulator's clock. */
  landsAfterSeconds?: number;
}

/** What happens in place of the real reply. A failure without a body gets the vendor's usual one. */
export type InjectedFault = Silence | (SimulatedReply & Late);

export type Intercept = (
  request: InterceptedRequest,
  when: Moment,
) => Promise<InjectedFault | undefined> | InjectedFault | undefined;

export interface FailureRule extends Late {
  /** Any method, if omitted. */
  method?: string;
  /** Matched against the path without its query. Any path, if omitted. */
  path?: RegExp;
  /** "before", if omitted. */
  when?: Moment;
  with: Silence | number;
  /** In place of the usual body for that status, such as a message about a quota. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Once, if omitted. */
  times?: number;
}

/** Failures that are waiting for a matching request. The oldest rule goes first. */
export class PlannedFailures {
  private readonly rules: (FailureRule & { when: Moment; times: number })[] = [];

  add(rule: FailureRule): void {
    this.rules.push({ ...rule, when: rule.when ?? "before", times: rule.times ?? 1 });
  }

  take(request: InterceptedRequest, when: Moment): InjectedFault | undefined {
    const rule = this.rules.find((rule) => rule.times > 0 && rule.when === when && matches(rule, request));
    if (!rule) return undefined;
    rule.times -= 1;
    const { with: status, body, headers, landsAfterSeconds } = rule;
    return typeof status === "string" ? status : { status, body, headers, landsAfterSeconds };
  }
}

function matches({ method, path }: FailureRule, request: InterceptedRequest): boolean {
  // `search` keeps no position between calls, as `test` does for a global pattern.
  return (!method || method.toUpperCase() === request.method) && (!path || request.path.search(path) >= 0);
}

/** For how many seconds something new is missing from lists, and answers 404 when it is read by itself. */
export interface Lag {
  lists: number;
  reads: number;
}

export function showsIn(lag: Lag, what: keyof Lag, createdAt: number, now: number): boolean {
  return lag[what] === 0 || createdAt + lag[what] * 1000 <= now;
}

/** Requests that a gateway has given up on, and that are still on their way. */
export class LateRequests {
  private waiting: { at: number; land(): void }[] = [];

  constructor(private readonly now: () => number) {}

  add(seconds: number, land: () => void): void {
    this.waiting.push({ at: this.now() + seconds * 1000, land });
  }

  /** Runs before anything looks at the state, in place of timers. */
  landDue(): void {
    const due = this.waiting.filter(({ at }) => at <= this.now());
    this.waiting = this.waiting.filter((request) => !due.includes(request));
    for (const { land } of due) land();
  }
}
