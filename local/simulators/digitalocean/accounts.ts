import { ApiRefusal } from "../reply.ts";
import { noInfrastructure } from "./machines/state.ts";
import { defaultVpc, freeRange } from "./network.ts";
import type { AccountOptions, RateLimit } from "./options.ts";
import type { DoState, DoWorld, Grant, Team } from "./state.ts";

const DEFAULT_TEAM_UUID = "00000000-0000-4000-8000-000000000001";
const DEFAULT_DROPLET_LIMIT = 100;

/** The world as one token sees it. */
export interface Caller extends DoWorld {
  team: Team;
  grant: Grant;
}

/** The team with this ID, which comes into being when it is first named. */
export function openTeam(state: DoState, uuid = DEFAULT_TEAM_UUID): Team {
  const existing = state.teams.find((team) => team.uuid === uuid);
  if (existing) return existing;
  const team: Team = {
    uuid,
    dropletLimit: DEFAULT_DROPLET_LIMIT,
    clusters: [],
    associatedResources: [],
    registries: [],
    tags: [],
    vpcs: [],
    ...noInfrastructure(),
  };
  defaultVpc(team, 0, "fra1");
  state.teams.push(team);
  return team;
}

/** Adds what a stored team may lack. */
export function completeTeam(team: Team): void {
  Object.assign(team, { ...noInfrastructure(), ...team });
  for (const vpc of team.vpcs) vpc.ipRange ??= freeRange(team);
}

export function openAccount(state: DoState, account: AccountOptions): Grant {
  const team = openTeam(state, account.uuid);
  team.dropletLimit = account.dropletLimit ?? team.dropletLimit;
  return { token: account.token, teamUuid: team.uuid, scopes: account.scopes };
}

export function hasScope(grant: Grant, scope: string): boolean {
  return grant.scopes?.includes(scope) ?? true;
}

export function requireScope(grant: Grant, scope: string): void {
  if (!hasScope(grant, scope)) throw new ApiRefusal(403);
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** Two sliding windows for each token. A request that is turned away counts towards neither. */
export class SlidingWindows {
  private readonly timesByToken = new Map<string, number[]>();

  constructor(private readonly limit: RateLimit) {}

  admit(token: string, now: number): { admitted: boolean; headers: Record<string, string> } {
    const inHour = (this.timesByToken.get(token) ?? []).filter((time) => time > now - HOUR);
    const inMinute = inHour.filter((time) => time > now - MINUTE);
    const hourIsFull = inHour.length >= this.limit.perHour;
    const minuteIsFull = inMinute.length >= this.limit.perMinute;
    const admitted = !hourIsFull && !minuteIsFull;
    if (admitted) inHour.push(now);
    this.timesByToken.set(token, inHour);

    const headers: Record<string, string> = {
      "ratelimit-limit": String(this.limit.perHour),
      "ratelimit-remaining": String(this.limit.perHour - inHour.length),
      "ratelimit-reset": String(Math.ceil(((inHour[0] ?? now) + HOUR) / 1000)),
    };
    // DigitalOcean says when to come back only for the per-minute limit.
    if (minuteIsFull && !hourIsFull) {
      headers["retry-after"] = String(Math.ceil(((inMinute[0] ?? now) + MINUTE - now) / 1000));
    }
    return { admitted, headers };
  }
}
