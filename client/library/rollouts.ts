import type { Rollout } from "../../schemas/api/rollouts.ts";
import { followRollout, promoteRollout } from "../rollouts.ts";
import type { Connection } from "../service/connection.ts";
import { requireOnCourse } from "./outcome.ts";
import type { Open } from "./resources.ts";
import type { Rollouts, WaitOptions } from "./types.ts";

export function rolloutsOver(open: Open): Rollouts {
  const carryingOn =
    (send: (client: Connection, id: string) => Promise<Rollout>) =>
    async (id: string, options: WaitOptions = {}): Promise<Rollout> => {
      const client = open(options);
      const rollout = await send(client, id);
      return requireOnCourse(options.wait === false ? rollout : await followRollout(client, rollout));
    };
  return {
    async list(options) {
      return (await open(options).api.list("listRollouts")).sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    },
    get: (id, options) => open(options).api.call("getRollout", { id }),
    async watch(id, options) {
      const client = open(options);
      return await followRollout(client, await client.api.call("getRollout", { id }));
    },
    approve: carryingOn(({ api }, id) => api.call("approveRollout", { id })),
    promote: carryingOn(promoteRollout),
    cancel: (id, options) => open(options).api.call("cancelRollout", { id }),
    resume: carryingOn(({ api }, id) => api.call("resumeRollout", { id })),
  };
}
