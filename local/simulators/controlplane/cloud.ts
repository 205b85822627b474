import { LateRequests } from "../faults.ts";
import type { ApiRequest } from "../http.ts";
import { ClusterApis } from "../kubernetes/index.ts";
import { ApiRefusal, type SimulatedReply } from "../reply.ts";
import { StateStore } from "../state-store.ts";
import { errorBody } from "./errors.ts";
import { kubernetesHost } from "./kubernetes.ts";
import {
  CPLN_ORG,
  CPLN_TOKEN,
  type CplnSimulatorOptions,
  type CplnSimulatorSettings,
  PERMISSIONS,
  settingsFrom,
  type TokenOptions,
} from "./options.ts";
import type { CplnRoute } from "./routes/route.ts";
import { isLiveKey, orgOfKey } from "./service-accounts.ts";
import { type CplnState, type CplnWorld, emptyState, type Org, type Stored } from "./state.ts";
import { catchUp } from "./timeline.ts";
import { envelope } from "./wire.ts";

type Grant = Pick<CplnWorld, "denied"> & { org: string };

/** The simulated Control Plane, apart from HTTP. */
export class CplnCloud {
  readonly late = new LateRequests(() => this.settings.now());
  readonly settings: CplnSimulatorSettings;
  readonly kubernetes: ClusterApis;
  private readonly store: StateStore<CplnState>;
  /** Not part of the saved state, so that a token that is dropped from the options stops working. */
  readonly grants = new Map<string, Grant>();

  constructor(options: CplnSimulatorOptions) {
    this.settings = settingsFrom(options);
    this.store = new StateStore("Control Plane", options.stateFile, emptyState());
    this.kubernetes = new ClusterApis(kubernetesHost(this.store.state, this.settings.now), options.stateFile);
    for (const token of options.tokens ?? [{ token: CPLN_TOKEN }]) this.addToken(token);
  }

  /** Runs `visitor` on an org as of now, with every permission, and saves whatever has changed. */
  visit<T>(org: string, visitor: (world: CplnWorld) => T): T {
    this.late.landDue();
    const { state } = this.store;
    const now = this.settings.now();
    const world = {
      state,
      org: openOrg(state, org, now),
      settings: this.settings,
      kubernetes: this.kubernetes,
      now,
      denied: [],
    };
    catchUp(world);
    const result = visitor(world);
    this.store.saveIfChanged();
    return result;
  }

  addToken({ token, org = orgOfKey(token) ?? CPLN_ORG, denied = [] }: TokenOptions): void {
    this.grants.set(token, { org, denied });
  }

  answer(route: CplnRoute | undefined, request: ApiRequest): SimulatedReply {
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

function dispatch(world: CplnWorld, route: CplnRoute | undefined, { url, params, body }: ApiRequest): SimulatedReply {
  try {
    if (!route) throw new ApiRefusal(404);
    if (params.org !== world.org.name) throw new ApiRefusal(403, `You have no access to the org ${params.org}`);
    if (typeof body === "string") throw new ApiRefusal(400, "The request body is not valid JSON");
    return route.handle({ ...world, url, name: params.name ?? "", child: params.child ?? "", body });
  } catch (error) {
    if (!(error instanceof ApiRefusal)) throw error;
    return { status: error.status, body: errorBody(error.status, error.message, error.details) };
  }
}

const BUILT_IN_LOCATIONS: Record<string, [city: string, country: string, continent: string]> = {
  "aws-ap-southeast-1": ["Singapore", "SG", "AS"],
  "aws-eu-central-1": ["Frankfurt", "DE", "EU"],
  "aws-eu-west-2": ["London", "GB", "EU"],
  "aws-sa-east-1": ["Sao Paulo", "BR", "SA"],
  "aws-us-east-1": ["Ashburn", "US", "NA"],
  "aws-us-east-2": ["Columbus", "US", "NA"],
  "aws-us-west-2": ["Boardman", "US", "NA"],
  "azure-centralus": ["Des Moines", "US", "NA"],
  "azure-eastus2": ["Boydton", "US", "NA"],
  "gcp-europe-west3": ["Frankfurt", "DE", "EU"],
  "gcp-me-west1": ["Tel Aviv", "IL", "AS"],
  "gcp-us-east1": ["Moncks Corner", "US", "NA"],
  "gcp-us-west1": ["The Dalles", "US", "NA"],
};

/** The org of that name, which is set up on first use. */
function openOrg(state: CplnState, name: string, now: number): Org {
  const known = state.orgs.find((org) => org.name === name);
  if (known) return known;
  const org: Org = {
    name,
    object: { ...envelope("", "org", name, now), spec: {}, status: { active: true } },
    stored: builtInLocations(name, now),
    heldUntil: {},
    planted: [],
    mintedKeys: [],
  };
  state.orgs.push(org);
  return org;
}

function builtInLocations(org: string, now: number): Stored[] {
  return Object.entries(BUILT_IN_LOCATIONS).map(([name, [city, country, continent]]) => {
    const [provider, ...region] = name.split("-");
    const object = {
      ...envelope(`/org/${org}`, "location", name, now),
      tags: { "cpln/city": city, "cpln/country": country, "cpln/continent": continent },
      origin: "builtin",
      provider,
      region: region.join("-"),
      spec: { enabled: true },
      status: { geo: { city, country, continent }, ipRanges: ["192.0.2.0/24"] },
    };
    return { object, children: [] };
  });
}
