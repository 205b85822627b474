import { setTimeout } from "node:timers/promises";
import type { Rollout } from "../../schemas/api/rollouts.ts";
import type { Api, Document } from "./api.ts";
import { aDoksCluster, pool } from "./specs.ts";

/** `doks/staging` has the label env=staging, and the others env=prod. */
export const aMember = (name: string, nodePools = [pool("web", 1)]) =>
  aDoksCluster({ nodePools }, { name, labels: { env: name === "staging" ? name : "prod" } });

/** The body that starts a rollout of these. */
export async function planRollout(api: Api, members: Document[], waves = "env=staging,100%", soak = "0s") {
  const previews = await Promise.all(members.map((member) => api.preview(member)));
  return { waves: waves.split(","), soak, previews: previews.map(({ id }) => id) };
}

export async function followRollout(api: Api, { id }: { id: string }): Promise<Rollout> {
  for (;;) {
    const rollout = await api.ok("GET", `/v1/rollouts/${id}`);
    if (rollout.state !== "Running") return rollout;
    await setTimeout(50);
  }
}

/** Sends a request that starts a rollout or lets it go on, and follows it. */
export async function rollOut(api: Api, body?: object, path = "/v1/rollouts") {
  return followRollout(api, await api.ok("POST", path, body));
}
