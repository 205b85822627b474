import * as z from "zod";
import { ok, orNotFound, type Reply } from "../../reply.ts";
import { parse, tagName } from "../requests.ts";
import type { Team } from "../state.ts";
import { knownTag, registerTag } from "../tags.ts";
import { type Call, paged, type Route } from "./route.ts";

const tagCreate = z.object({ name: tagName });

export const tagRoutes: Route[] = [
  { method: "GET", path: "/v2/tags", scopes: ["tag:read"], handle: list },
  { method: "POST", path: "/v2/tags", scopes: ["tag:create"], handle: create },
  { method: "GET", path: "/v2/tags/:tag", scopes: ["tag:read"], handle: get },
  { method: "DELETE", path: "/v2/tags/:tag", scopes: ["tag:delete"], handle: destroy },
];

function list(call: Call): Reply {
  return paged(call, "tags", call.team.tags, (name) => describeTag(call.team, name));
}

function create(call: Call): Reply {
  const name = registerTag(call, parse(tagCreate, call.body).name);
  return { status: 201, body: { tag: describeTag(call.team, name) } };
}

function get(call: Call): Reply {
  return ok({ tag: describeTag(call.team, tagOf(call)) });
}

/** Deleting a tag takes it off everything that has it. */
function destroy(call: Call): Reply {
  const name = tagOf(call);
  for (const holder of [call.team, ...taggable(call.team)]) holder.tags = holder.tags.filter((tag) => tag !== name);
  return { status: 204 };
}

function tagOf({ team, params }: Call): string {
  return orNotFound(knownTag(team, params.tag ?? ""));
}

function taggable(team: Team): { tags: string[] }[] {
  return team.clusters.flatMap((cluster) => [cluster.settings, ...cluster.pools.map((pool) => pool.settings)]);
}

function describeTag(team: Team, name: string): object {
  return { name, resources: { count: taggable(team).filter(({ tags }) => tags.includes(name)).length } };
}
