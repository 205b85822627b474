import { LateRequests } from "../faults.ts";
import type { ApiRequest } from "../http.ts";
import { Refusal, type Reply } from "../reply.ts";
import { StateStore } from "../state-store.ts";
import { openAccount, RateLimiter, requireScope, teamOf } from "./accounts.ts";
import { errorBody } from "./errors.ts";
import { type AccountOptions, type Settings, SIMULATOR_TOKEN, type SimulatorOptions, settingsFrom } from "./options.ts";
import type { Route } from "./routes/route.ts";
import { emptyState, type Grant, type State, type World } from "./state.ts";
import { catchUp } from "./timeline.ts";

/** The simulated DigitalOcean, apart from HTTP. */
export class Cloud {
  readonly late = new LateRequests(() => this.settings.now());
  readonly settings: Settings;
  private readonly store: StateStore<State>;
  private readonly rateLimiter: RateLimiter;
  /** Not part of the saved state, so that a token that is dropped from the options stops working. */
  private readonly grants = new Map<string, Grant>();

  constructor(options: SimulatorOptions) {
    this.settings = settingsFrom(options);
    this.store = new StateStore("DigitalOcean", options.stateFile, emptyState());
    this.rateLimiter = new RateLimiter(this.settings.rateLimit);
    for (const account of options.accounts ?? [{ token: SIMULATOR_TOKEN }]) this.addToken(account);
  }

  /** Runs `visitor` on the world as of now, and saves whatever has changed. */
  visit<T>(visitor: (world: World) => T): T {
    this.late.landDue();
    const world = { state: this.store.state, settings: this.settings, now: this.settings.now() };
    catchUp(world);
    const result = visitor(world);
    this.store.saveIfChanged();
    return result;
  }

  addToken(account: AccountOptions): void {
    const grant = this.visit(({ state }) => openAccount(state, account));
    this.grants.set(grant.token, grant);
  }

  revokeToken(token: string): void {
    this.grants.delete(token);
  }

  answer(route: Route | undefined, request: ApiRequest): Reply {
    const grant = this.grants.get(request.token ?? "");
    if (!grant) return { status: 401, body: errorBody(401) };
    return this.visit((world) => {
      const { admitted, headers } = this.rateLimiter.admit(grant.token, world.now);
      const reply = admitted ? dispatch(world, grant, route, request) : { status: 429, body: errorBody(429) };
      return { ...reply, headers: { ...headers, ...reply.headers } };
    });
  }
}

function dispatch(world: World, grant: Grant, route: Route | undefined, { url, params, body }: ApiRequest): Reply {
  try {
    if (!route) throw new Refusal(404);
    for (const scope of route.scopes) requireScope(grant, scope);
    if (typeof body === "string") throw new Refusal(400, "the request body is not a JSON object");
    const team = teamOf(world.state, grant.teamUuid);
    return route.handle({ ...world, team, grant, url, params, body, query: Object.fromEntries(url.searchParams) });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: error.status, body: errorBody(error.status, error.message) };
  }
}
