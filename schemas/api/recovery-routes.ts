import { pageOf } from "./bodies.ts";
import { heldWorkSchema } from "./held-work.ts";
import { cursor } from "./parameters.ts";
import { route } from "./route.ts";

export const RECOVERY_ROUTES = {
  listHeldWork: route("GET", "/v1/pauses/all", "viewer", {
    summary: "List the resources that lifting the service's pause could change. A page may be empty, and have a next.",
    parameters: { cursor },
    status: 200,
    reply: pageOf(heldWorkSchema),
  }),
} as const;
