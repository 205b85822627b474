import * as z from "zod";
import { ok, orNotFound, type SimulatedReply } from "../../reply.ts";
import { parse, tagName } from "../requests.ts";
import type { Team } from "../state.ts";
import { registerTag } from "../tags.ts";
import { type DoCall, type DoRoute, paged, route } from "./route.ts";

export const tagRoutes: DoRoute[] = [
  route("GET", "/v2/tags", ["tag:read"], (call) =>
    paged(call, "tags", call.team.tags, (name) => describeTag(call.team, name)),
  ),
  route("POST", "/v2/tags", ["tag:create"], (call) => {
    const name = registerTag(call, parse(z.object({ name: tagName }), call.body).name);
    return { status: 201, body: { tag: describeTag(call.team, name) } };
  }),
  route("GET", "/v2/tags/:name", ["tag:read"], (call) => ok({ tag: describeTag(call.team, findTag(call)) })),
  route("DELETE", "/v2/tags/:name", ["tag:delete"], deleteTag),
];

function findTag({ team, params }: DoCall): string {
  return orNotFound(team.tags.find((name) => name === params.name));
}

function taggable({ clusters, droplets }: Team): { tags: string[] }[] {
  return [
    ...clusters.flatMap((cluster) => [cluster.settings, ...cluster.pools.map((pool) => pool.settings)]),
    ...droplets,
  ];
}

/** It untags everything, and so lifts the firewalls that select by it. */
function deleteTag(call: DoCall): SimulatedReply {
  const name = findTag(call);
  const { team } = call;
  for (const holder of [team, ...taggable(team), ...team.firewalls.map(({ settings }) => settings)])
    holder.tags = holder.tags.filter((tag) => tag !== name);
  return { status: 204 };
}

function describeTag(team: Team, name: string): object {
  return { name, resources: { count: taggable(team).filter(({ tags }) => tags.includes(name)).length } };
}
