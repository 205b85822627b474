import {
  approveRollout,
  cancelRollout,
  existingRollout,
  promoteRollout,
  resumeRollout,
} from "../../engine/rollouts/control.ts";
import { submitRollout } from "../../engine/rollouts/submit.ts";
import { viewMembers, viewRollout } from "../../engine/rollouts/views.ts";
import { reasonOf } from "../reason.ts";
import type { Handlers } from "../request.ts";

export const rolloutHandlers = {
  async listRollouts({ ports }, { cursor }) {
    const { items, next } = await ports.store.rollouts.list(cursor);
    return { items: await Promise.all(items.map((rollout) => viewRollout(ports, rollout))), next };
  },

  getRollout: async ({ ports }, { id }) => viewRollout(ports, existingRollout(await ports.store.rollouts.get(id))),

  async listRolloutMembers({ ports }, { id }) {
    return { items: await viewMembers(ports, existingRollout(await ports.store.rollouts.get(id))) };
  },

  async submitRollout({ ports, caller, http }, { body }) {
    const rollout = await submitRollout(ports, body, { requestedBy: caller, reason: reasonOf(http) });
    http.header("Location", `/v1/rollouts/${rollout.id}`);
    return viewRollout(ports, rollout);
  },

  cancelRollout: async ({ ports, caller }, { id }) => viewRollout(ports, await cancelRollout(ports, id, caller)),
  resumeRollout: async ({ ports, caller }, { id }) => viewRollout(ports, await resumeRollout(ports, id, caller)),
  approveRollout: async ({ ports, caller }, { id }) => viewRollout(ports, await approveRollout(ports, id, caller)),
  promoteRollout: async ({ ports, caller }, { id, body }) =>
    viewRollout(ports, await promoteRollout(ports, id, body.wave, caller)),
} satisfies Partial<Handlers>;
