import {
  type Rollout,
  type RolloutMember,
  type RolloutRequest,
  rolloutMemberSchema,
  rolloutSchema,
} from "../../../schemas/api/rollouts.ts";
import type { Requests } from "./requests.ts";

/** Changes that the service makes wave by wave. */
export class Rollouts {
  constructor(private readonly requests: Requests) {}

  list(): Promise<Rollout[]> {
    return this.requests.list(rolloutSchema, "/v1/rollouts");
  }

  get(id: string): Promise<Rollout> {
    return this.requests.call(rolloutSchema, "GET", `/v1/rollouts/${encodeURIComponent(id)}`);
  }

  members(id: string): Promise<RolloutMember[]> {
    return this.requests.list(rolloutMemberSchema, `/v1/rollouts/${encodeURIComponent(id)}/members`);
  }

  submit(body: RolloutRequest): Promise<Rollout> {
    return this.requests.call(rolloutSchema, "POST", "/v1/rollouts", { body });
  }

  approve(id: string): Promise<Rollout> {
    return this.requests.call(rolloutSchema, "POST", `/v1/rollout-approvals/${encodeURIComponent(id)}`);
  }

  cancel(id: string): Promise<Rollout> {
    return this.requests.call(rolloutSchema, "POST", `/v1/rollouts/${encodeURIComponent(id)}/cancellation`);
  }

  resume(id: string): Promise<Rollout> {
    return this.requests.call(rolloutSchema, "POST", `/v1/rollouts/${encodeURIComponent(id)}/resumption`);
  }
}
