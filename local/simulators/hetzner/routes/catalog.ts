import { ok, orNotFound } from "../../reply.ts";
import { BALANCER_TYPE, IMAGES, LOCATIONS, PRICING, SERVER_TYPES } from "../catalog.ts";
import { invalid } from "../errors.ts";
import { describeAction, paged, route } from "./route.ts";

export const catalogRoutes = [
  route("GET", "/locations", (call) => paged(call, "locations", LOCATIONS)),
  route("GET", "/server_types", (call) => paged(call, "server_types", SERVER_TYPES)),
  route("GET", "/load_balancer_types", (call) => paged(call, "load_balancer_types", [BALANCER_TYPE])),
  route("GET", "/pricing", () => ok({ pricing: PRICING })),
  route("GET", "/images", (call) => {
    const wanted = call.url.searchParams.get("architecture");
    return paged(
      call,
      "images",
      IMAGES.filter(({ architecture }) => (wanted ?? architecture) === architecture),
    );
  }),
  route("GET", "/images/:id", ({ params }) =>
    ok({ image: orNotFound(IMAGES.find(({ id }) => String(id) === params.id)) }),
  ),
];

export const actionRoutes = [
  route("GET", "/actions", (call) => {
    const ids = call.url.searchParams.getAll("id").map(Number);
    if (ids.length === 0) throw invalid("id", "is required");
    return ok({
      actions: call.project.actions.filter(({ id }) => ids.includes(id)).map((action) => describeAction(call, action)),
    });
  }),
  route("GET", "/actions/:id", (call) =>
    ok({
      action: describeAction(call, orNotFound(call.project.actions.find(({ id }) => String(id) === call.params.id))),
    }),
  ),
];
