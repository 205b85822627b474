import { LateRequests } from "../faults.ts";
import type { ApiRequest } from "../http.ts";
import { noHardware } from "../machines.ts";
import { ApiRefusal, type SimulatedReply } from "../reply.ts";
import { StateStore } from "../state-store.ts";
import { errorBody, refusal } from "./errors.ts";
import {
  type Grant,
  HETZNER_TOKEN,
  type HetznerSettings,
  type HetznerSimulatorOptions,
  MAIN_PROJECT,
  settingsFrom,
} from "./options.ts";
import { Rack } from "./rack.ts";
import type { Route, World } from "./routes/route.ts";
import { drop, emptyProject, type HetznerState } from "./state.ts";

const ACTIONS_KEPT = 1000;

/** The simulated Hetzner Cloud, apart from HTTP. */
export class HetznerCloud {
  readonly late = new LateRequests(() => this.settings.now());
  readonly settings: HetznerSettings;
  readonly rack: Rack;
  readonly grants: Grant[] = [{ token: HETZNER_TOKEN }];
  soldOut: string[] = [];
  private readonly store: StateStore<HetznerState>;
  /** By project, when it will have all of its requests again. */
  private readonly fullAt = new Map<string, number>();

  constructor(options: HetznerSimulatorOptions) {
    this.settings = settingsFrom(options);
    this.rack = new Rack(options.hardware ?? noHardware());
    this.store = new StateStore<HetznerState>("Hetzner", options.stateFile, { format: 1, lastId: 1000, projects: {} });
    // Hardware does not outlive its process.
    for (const { servers, load_balancers } of Object.values(this.store.state.projects)) {
      for (const server of servers) this.rack.boot(server);
      for (const balancer of load_balancers) this.rack.balance(balancer);
    }
  }

  /** Runs `visitor` on a project as of now, and saves whatever has changed. */
  visit<T>(visitor: (world: World) => T, name = MAIN_PROJECT): T {
    this.late.landDue();
    const { settings, rack, soldOut, store } = this;
    const project = store.state.projects[name] ?? emptyProject();
    store.state.projects[name] = project;
    const now = settings.now();
    for (const server of project.servers.filter((each) => (each.goneAt ?? Infinity) <= now && !rack.isBusy(each))) {
      drop(project.servers, server);
      for (const firewall of project.firewalls) drop(firewall.servers, server.id);
    }
    project.actions = project.actions.slice(-ACTIONS_KEPT);
    const result = visitor({ project, settings, rack, soldOut, now, nextId: () => ++store.state.lastId });
    store.saveIfChanged();
    return result;
  }

  answer(route: Route | undefined, request: ApiRequest): SimulatedReply {
    const grant = this.grants.find(({ token }) => token === request.token);
    if (!grant) return { status: 401, body: errorBody(401, "unable to authenticate") };
    const { project = MAIN_PROJECT, isReadOnly } = grant;
    const { isAdmitted, headers } = this.admit(project);
    const dispatch = (world: World): SimulatedReply => {
      try {
        if (!isAdmitted) throw new ApiRefusal(429);
        if (!route) throw new ApiRefusal(404);
        if (isReadOnly && route.method !== "GET") throw refusal(401, "token_readonly", "the token is read-only");
        if (typeof request.body === "string") throw new ApiRefusal(400);
        return route.handle({ ...world, ...request });
      } catch (error) {
        if (!(error instanceof ApiRefusal)) throw error;
        return { status: error.status, body: error.details ?? errorBody(error.status) };
      }
    };
    return { ...this.visit(dispatch, project), headers };
  }

  private admit(project: string): { isAdmitted: boolean; headers: Record<string, string> } {
    const { rateLimit } = this.settings;
    const now = this.settings.now() / 1000;
    const used = Math.max(0, (this.fullAt.get(project) ?? 0) - now);
    const isAdmitted = used + 1 <= rateLimit;
    const after = used + Number(isAdmitted);
    this.fullAt.set(project, now + after);
    const headers = {
      "RateLimit-Limit": String(rateLimit),
      "RateLimit-Remaining": String(Math.floor(rateLimit - after)),
      "RateLimit-Reset": String(Math.ceil(now + after)),
    };
    return { isAdmitted, headers };
  }
}
