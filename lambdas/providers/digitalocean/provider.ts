import type { DigitalOceanSpec } from "../../../schemas/kinds/digitalocean/cluster.ts";
import { sha256 } from "../../engine/ids.ts";
import type { ObserveContext, Provider } from "../../engine/provider.ts";
import { DigitalOcean } from "../../vendors/digitalocean/client.ts";
import { RateLimiter } from "../../vendors/digitalocean/rate-limiter.ts";
import { actorFor } from "./act/actor.ts";
import { importClusters } from "./import.ts";
import { type Facts, type Input, type Memo, memoSchema } from "./model.ts";
import { observe } from "./observe.ts";
import { plan } from "./plan/plan.ts";
import { startingWith } from "./versions.ts";

export function digitalOceanProvider({ apiUrl }: { apiUrl: string }): Provider<DigitalOceanSpec, Memo, Facts, Input> {
  const limiters = new Map<string, RateLimiter>();
  const connect = async ({ credential, clock, mostSleepSeconds, answerBy }: ObserveContext): Promise<DigitalOcean> => {
    const token = await credential();
    const limiter = limiters.get(sha256(token)) ?? new RateLimiter();
    limiters.set(sha256(token), limiter);
    return new DigitalOcean({ apiUrl, token, limiter, clock, mostSleepSeconds, answerBy });
  };
  return {
    memoSchema,
    observe: async (targets, context) => observe(await connect(context), targets, context),
    plan,
    actor: (target, context) => actorFor(() => connect(context), target, context),
    queries: {
      import: async (input, context) => importClusters(await connect(context), input),
      async versions({ prefix = "" }, context) {
        const versions = startingWith(prefix, (await (await connect(context)).options()).versions);
        return { versions, latest: versions[0] };
      },
    },
  };
}
