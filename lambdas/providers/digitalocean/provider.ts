import type { DigitalOceanSpec } from "../../../schemas/kinds/digitalocean/cluster.ts";
import { startingWith } from "../../../schemas/values/version.ts";
import { NotFoundError } from "../../engine/errors.ts";
import { sha256 } from "../../engine/ids.ts";
import type { ActResult, ObserveContext, Provider } from "../../engine/provider.ts";
import { refuseFields } from "../../engine/toolkit/queries.ts";
import { DigitalOcean } from "../../vendors/digitalocean/client.ts";
import { RateLimiter } from "../../vendors/digitalocean/http.ts";
import { awaitAnswer, awaitDeletion, awaitSettled, create, remove, storeKubeconfig, upgrade } from "./act/cluster.ts";
import { addPool, awaitPool, removePool, updatePool } from "./act/pools.ts";
import { DoksSession } from "./act/session.ts";
import { configure, mark, setRegistry, unmark } from "./act/settings.ts";
import { importClusters } from "./import.ts";
import { type DoksFacts, type DoksInput, type DoksMemo, memoSchema } from "./model.ts";
import { observe } from "./observe.ts";
import { plan } from "./plan/plan.ts";

import { scaleTask } from "./scale.ts";

type DoksProvider = Provider<DigitalOceanSpec, DoksMemo, DoksFacts, DoksInput>;

export function digitalOceanProvider(settings: { apiUrl: string }): DoksProvider {
  const limiters = new Map<string, RateLimiter>();
  const connect = async ({ credential, clock, mostSleepSeconds, answerBy }: ObserveContext): Promise<DigitalOcean> => {
    const token = await credential();
    const limiter = limiters.get(sha256(token)) ?? new RateLimiter();
    limiters.set(sha256(token), limiter);
    return new DigitalOcean({ ...settings, token, limiter, clock, mostSleepSeconds, answerBy });
  };
  const converging: Pick<DoksProvider, "observe" | "plan" | "actor"> = {
    observe: async (targets, context) => observe(await connect(context), targets, context),
    plan,
    actor(target, context) {
      const step = { target: { ...target } };
      return {
        act: async (input, attempt) => perform(new DoksSession(await connect(context), context, step, attempt), input),
      };
    },
  };
  return {
    memoSchema,
    ...converging,
    tasks: { scale: scaleTask(converging) },
    access: {
      async vendorToken({ name, memo }, context, seconds) {
        if (!memo?.clusterId) throw new NotFoundError(`Cluster ${name} is being made.`, "Ask again once it is Ready.");
        const { token } = await (await connect(context)).mintCredentials(memo.clusterId, seconds);
        context.conceal(token);
        return token;
      },
    },
    queries: {
      import: async (input, context) => importClusters(await connect(context), input),
      async versions({ prefix = "", org }, context) {
        refuseFields({ org }, "DigitalOcean");
        const versions = startingWith(prefix, (await (await connect(context)).options()).versions);
        return { versions, latest: versions[0] };
      },
    },
  };
}

function perform(session: DoksSession, input: DoksInput): Promise<ActResult> {
  switch (input.do) {
    case "create":
      return create(session, input);
    case "await":
      return awaitSettled(session);
    case "await-answer":
      return awaitAnswer(session);
    case "mark":
      return mark(session, input);
    case "unmark":
      return unmark(session);
    case "configure":
      return configure(session, input);
    case "registry":
      return setRegistry(session, input);
    case "upgrade":
      return upgrade(session, input);
    case "add-pool":
      return addPool(session, input);
    case "update-pool":
      return updatePool(session, input);
    case "await-pool":
      return awaitPool(session, input);
    case "remove-pool":
      return removePool(session, input);
    case "kubeconfig":
      return storeKubeconfig(session);
    case "delete":
      return remove(session, input);
    case "await-deletion":
      return awaitDeletion(session, input);
  }
}
