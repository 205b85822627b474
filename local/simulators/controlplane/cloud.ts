import type { ApiRequest } from "../http.ts";
import { LateRequests } from "../lag.ts";
import { Refusal, type Reply } from "../reply.ts";
import { StateStore } from "../state-store.ts";
import { errorBody } from "./errors.ts";
import { orgOfKey } from "./keys.ts";
import {
  CPLN_ORG,
  CPLN_TOKEN,
  PERMISSIONS,
  type Settings,
  type SimulatorOptions,
  settingsFrom,
  type TokenOptions,
} from "./options.ts";
import { openOrg } from "./orgs.ts";
import type { Route } from "./routes/route.ts";
import { isLiveKey } from "./service-accounts.ts";
import { emptyState, type State, type World } from "./state.ts";
import { catchUp } from "./timeline.ts";

type Grant = Pick<World, "denied"> & { org: string };

/** The simulated Control Plane, apart from HTTP. */
export class Cloud {
  readonly late = new LateRequests(() => this.settings.now());
  readonly settings: Settings;
  private readonly store: StateStore<State>;
  /** Not part of the saved state, so that a token that is dropped from the options stops working. */
  private readonly grants = new Map<string, Grant>();

  constructor(options: SimulatorOptions) {
    this.settings = settingsFrom(options);
    this.store = new StateStore("Control Plane", options.stateFile, emptyState());
    for (const token of options.tokens ?? [{ token: CPLN_TOKEN }]) this.addToken(token);
  }

  /** Runs `visitor` on an org as of now, with every permission, and saves whatever has changed. */
  visit<T>(org: string, visitor: (world: World) => T): T {
    this.late.landDue();
    const { state } = this.store;
    const now = this.settings.now();
    const world = { state, org: openOrg(state, org, now), settings: this.settings, now, denied: [] };
    catchUp(world);
    const result = visitor(world);
    this.store.saveIfChanged();
    return result;
  }

  addToken({ token, org = orgOfKey(token) ?? CPLN_ORG, denied = [] }: TokenOptions): void {
    this.grants.set(token, { org, denied });
  }

  revokeToken(token: string): void {
    this.grants.delete(token);
  }

  answer(route: Route | undefined, request: ApiRequest): Reply {
    const grant = this.grantOf(request.token ?? "");
    if (!grant) return { status: 401, body: errorBody(401) };
    return this.visit(grant.org, (world) => dispatch({ ...world, denied: grant.denied }, route, request));
  }

  private grantOf(token: string): Grant | undefined {
    const given = this.grants.get(token);
    if (given) return given;
    // No policy binds a minted key, so it is recognised but may do nothing.
    const org = this.store.state.orgs.find((org) => isLiveKey(org, token));
    return org && { org: org.name, denied: [...PERMISSIONS] };
  }
}

function dispatch(world: World, route: Route | undefined, { url, params, body }: ApiRequest): Reply {
  try {
    if (!route) throw new Refusal(404);
    if (params.org !== world.org.name) throw new Refusal(403, `You have no access to the org ${params.org}`);
    if (typeof body === "string") throw new Refusal(400, "The request body is not valid JSON");
    return route.handle({ ...world, url, name: params.name ?? "", child: params.child ?? "", body });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { status: error.status, body: errorBody(error.status, error.message, error.details) };
  }
}
