import * as z from "zod";
import { parse, refusal } from "../errors.ts";
import { drop, type Stored } from "../state.ts";
import { created, describeStored, find, NO_CONTENT, newRecord, readRoutes, route, type World } from "./route.ts";

export function describeGroup({ project }: World, group: Stored) {
  const servers = project.servers.filter(({ placement }) => placement === group.id).map(({ id }) => id);
  return { ...describeStored(group), type: "spread", servers };
}

export const placementRoutes = [
  ...readRoutes("placement_groups", describeGroup),
  route("POST", "/placement_groups", (call) => {
    parse(z.object({ type: z.literal("spread") }), call.body);
    const group = newRecord(call, call.project.placement_groups, call.body);
    call.project.placement_groups.push(group);
    return created({ placement_group: describeGroup(call, group) });
  }),
  route("DELETE", "/placement_groups/:id", (call) => {
    const group = find(call, "placement_groups");
    if (describeGroup(call, group).servers.length > 0)
      throw refusal(422, "resource_in_use", "the placement group has servers");
    drop(call.project.placement_groups, group);
    return NO_CONTENT;
  }),
];
