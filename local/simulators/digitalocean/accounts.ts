import { Refusal } from "../reply.ts";
import type { AccountOptions } from "./options.ts";
import type { Grant, State, Team, World } from "./state.ts";

export const DEFAULT_TEAM_UUID = "00000000-0000-4000-8000-000000000001";
const DEFAULT_DROPLET_LIMIT = 100;

/** The world as one token sees it. */
export interface Caller extends World {
  team: Team;
  grant: Grant;
}

/** The team with this ID, which comes into being when it is first named. */
export function teamOf(state: State, uuid: string): Team {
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
  };
  state.teams.push(team);
  return team;
}

export function openAccount(state: State, account: AccountOptions): Grant {
  const team = teamOf(state, account.uuid ?? DEFAULT_TEAM_UUID);
  team.dropletLimit = account.dropletLimit ?? team.dropletLimit;
  return { token: account.token, teamUuid: team.uuid, scopes: account.scopes };
}

export function hasScope(grant: Grant, scope: string): boolean {
  return grant.scopes?.includes(scope) ?? true;
}

export function requireScope(grant: Grant, scope: string): void {
  if (!hasScope(grant, scope)) throw new Refusal(403);
}
