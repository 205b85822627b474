import { LateRequests } from "../faults.ts";
import type { ApiRequest } from "../http.ts";
import { ClusterApis } from "../kubernetes/index.ts";
import { noHardware } from "../machines.ts";
import { ApiRefusal, type SimulatedReply } from "../reply.ts";
import { StateStore } from "../state-store.ts";
import { type Caller, completeTeam, openAccount, openTeam, requireScope, SlidingWindows } from "./accounts.ts";
import { errorBody } from "./errors.ts";
import { kubernetesHost } from "./kubernetes.ts";
import { HardwareCalls } from "./machines/hardware.ts";
import {
  type AccountOptions,
  type DoSettings,
  type DoSimulatorOptions,
  SIMULATOR_TOKEN,
  settingsFrom,
} from "./options.ts";
import type { DoRoute } from "./routes/route.ts";
import { type DoState, type DoWorld, emptyState, type Grant } from "./state.ts";
import { catchUp } from "./timeline.ts";

/** The simulated DigitalOcean, apart from HTTP. */
export class DoCloud {
  readonly late = new LateRequests(() => this.settings.now());
  readonly settings: DoSettings;
  readonly kubernetes: ClusterApis;
  readonly hardware: HardwareCalls;
  private readonly store: StateStore<DoState>;
  private readonly rateLimiter: SlidingWindows;
  private readonly keyListLimiter = new SlidingWindows({ perMinute: 10, perHour: 600 });
  /** Not part of the saved state, so that a token that is dropped from the options stops working. */
  readonly grants = new Map<string, Grant>();

  constructor(options: DoSimulatorOptions) {
    this.settings = settingsFrom(options);
    this.store = new StateStore("DigitalOcean", options.stateFile, emptyState());
    for (const team of this.store.state.teams) completeTeam(team);
    this.hardware = new HardwareCalls(options.hardware ?? noHardware());
    this.kubernetes = new ClusterApis(
      kubernetesHost(() => this.present()),
      options.stateFile,
    );
    this.rateLimiter = new SlidingWindows(this.settings.rateLimit);
    for (const account of options.accounts ?? [{ token: SIMULATOR_TOKEN }]) this.addToken(account);
  }

  /** Runs `visitor` on the world as of now, and saves whatever has changed. It must look only at `teams`. */
  visit<T>(visitor: (world: DoWorld) => T, teams = this.store.state.teams): T {
    this.late.landDue();
    const world = this.present();
    catchUp(world, teams);
    const result = visitor(world);
    this.store.saveIfChanged();
    return result;
  }

  private present(): DoWorld {
    const { settings, kubernetes, hardware } = this;
    return { state: this.store.state, settings, kubernetes, hardware, now: settings.now() };
  }

  addToken(account: AccountOptions): void {
    const grant = this.visit(({ state }) => openAccount(state, account));
    this.grants.set(grant.token, grant);
  }

  answer(route: DoRoute | undefined, request: ApiRequest): SimulatedReply {
    const grant = this.grants.get(request.token ?? "");
    if (!grant) return { status: 401, body: errorBody(401) };
    const team = openTeam(this.store.state, grant.teamUuid);
    return this.visit(
      (world) => {
        const listsKeys = route?.method === "GET" && route.path === "/v2/account/keys";
        const { admitted, headers } = (listsKeys ? this.keyListLimiter : this.rateLimiter).admit(
          grant.token,
          world.now,
        );
        const caller = { ...world, grant, team };
        const reply = admitted ? dispatch(caller, route, request) : { status: 429, body: errorBody(429) };
        return { ...reply, headers: { ...headers, ...reply.headers } };
      },
      [team],
    );
  }
}

function dispatch(caller: Caller, route: DoRoute | undefined, { url, params, body }: ApiRequest): SimulatedReply {
  try {
    if (!route) throw new ApiRefusal(404);
    for (const scope of route.scopes) requireScope(caller.grant, scope);
    if (typeof body === "string") throw new ApiRefusal(400, "the request body is not a JSON object");
    return route.handle({ ...caller, url, params, body, query: Object.fromEntries(url.searchParams) });
  } catch (error) {
    if (!(error instanceof ApiRefusal)) throw error;
    return { status: error.status, body: errorBody(error.status, error.message) };
  }
}
