import { actionsToApprove } from "../../schemas/api/plan.ts";
import { formatRef, type Kind } from "../../schemas/kinds/registry.ts";
import { deleteResources } from "../apply.ts";
import { findAwaiting, submitApproval } from "../approvals.ts";
import { ClientError } from "../errors.ts";
import { applyFleet } from "../fleet/apply.ts";
import { planFleet } from "../fleet/plan.ts";
import { toPlanFile } from "../fleet/saved-plan.ts";
import type { Skipped as SkippedResult } from "../fleet/unreachable.ts";
import type { Reference, Stored, Summary } from "../kinds.ts";
import { actionsIn, planOf } from "../previews.ts";
import { withReason } from "../reason.ts";
import { checkedKind, refString, selectResources, uniqueRefs } from "../refs.ts";
import { followRollout } from "../rollouts.ts";
import type { Connection } from "../service/connection.ts";
import { hasSucceeded } from "../track.ts";
import { watch } from "../watch.ts";
import { readResources, toFleetOptions, toRef, toSelector } from "./arguments.ts";
import { outcomeOf, requireSuccess } from "./outcome.ts";
import type { CallOptions, Client, Skipped, WatchEvent, WatchOptions } from "./types.ts";

/** Gives the context of one call. */
export type Open = (options?: CallOptions) => Connection;

export function resourcesOver(open: Open): Omit<Client, "service" | "rollouts" | "access" | "close"> {
  return {
    async plan(resources, options = {}) {
      const client = open(options);
      const fleetOptions = toFleetOptions(options);
      const plan = await planFleet(client, readResources(resources, client.io).fleet, fleetOptions);
      const results = requireSuccess(plan.results);
      const { set, claim, selector, skipUnreachable, prune = false, serviceKey = false } = options;
      const inputs = {
        files: ["-"],
        set,
        prune,
        claim,
        serviceKey,
        selector,
        skipUnreachable,
        pace: fleetOptions.pace,
      };
      const waves = (plan.rollout?.waves ?? []).map(({ selector, soak, gate, members }) => ({
        selector,
        soak,
        gate,
        resources: members.map(({ ref }) => ref),
      }));
      const hasChanges = plan.rollout !== undefined || actionsIn(results).length > 0;
      const saved = toPlanFile(client.service, inputs, plan, results);
      return { hasChanges, results, waves, skipped: plan.skipped.map(toSkipped), saved };
    },

    async apply(resources, options = {}) {
      const opened = open(options);
      const { fleet, files } = readResources(resources, opened.io);
      const client = await withReason(opened, { message: options.message, now: options.now, file: files });
      const saved = options.savedPlan?.inputs;
      const inputs = saved && { ...saved, selector: toSelector(saved.selector) };
      const applied = await applyFleet(client, fleet, { ...toFleetOptions(options), ...inputs, yes: true });
      // The same call, made again, finds its changes left to the rollout that it has started.
      const [id] = applied.results.flatMap((result) => (hasSucceeded(result) && result.leftTo) || []);
      const started = applied.rollout ?? (id === undefined ? id : await client.api.call("getRollout", { id }));
      const rollout = started && options.wait !== false ? await followRollout(client, started) : started;
      return outcomeOf(applied.results, applied.skipped.map(toSkipped), rollout);
    },

    async approve(change, options = {}) {
      const client = await withReason(open(options), options);
      if (typeof change === "string" || !("resource" in change)) {
        const ref = await toRef(client.api, change);
        return outcomeOf(await submitApproval(client, ref, await findAwaiting(client.api, ref), options));
      }
      const { kind, name, uid, generation } = change.resource;
      const actions = actionsToApprove(planOf(change));
      if (change.preview || actions.length === 0) {
        const message = `That operation of ${formatRef({ kind, name })} awaits no approval.`;
        throw new ClientError("NothingToApprove", message, "Give one of those in an apply's awaiting.");
      }
      return outcomeOf(await submitApproval(client, { kind, name }, { uid, generation, actions }, options));
    },

    async delete(resources, options = {}) {
      const client = await withReason(open(options), options);
      const references = [resources].flat() as Reference[];
      const named = await Promise.all(references.map((each) => toRef(client.api, each)));
      const stored = await client.api.list("listResources");
      const existing = new Set(stored.map(refString));
      const refs = uniqueRefs(named).filter((ref) => existing.has(formatRef(ref)));
      const { orphan, wait, now } = options;
      return outcomeOf(await deleteResources(client, refs, stored, { orphan, wait, now, yes: true }));
    },

    async get(resource, options) {
      const { api } = open(options);
      return (await api.call("getResource", await toRef(api, resource))) as Stored<never>;
    },

    list: async (options = {}) => await read(open(options), options),

    async *watch<K extends Kind>(options: WatchOptions<K> = {}) {
      const client = open(options);
      const { api, io, signal = new AbortController().signal } = client;
      try {
        for await (const { events, error } of watch(api, () => read<Kind>(client, options), signal)) {
          if (error) io.notify({ type: "warning", text: error });
          yield* events as WatchEvent<K>[];
        }
      } catch (error) {
        throw signal.aborted ? new ClientError("Interrupted", "Stopped watching.", "") : error;
      }
    },
  };
}

function toSkipped({ resource, message }: SkippedResult): Skipped {
  return { ref: formatRef(resource), message };
}

async function read<K extends Kind>(
  { api }: Connection,
  { kind, name, selector }: WatchOptions<K>,
): Promise<Summary<K>[]> {
  const wanted = kind && checkedKind(kind);
  return (await selectResources(api, toSelector(selector))).filter(
    (each) => (wanted ?? each.kind) === each.kind && (name ?? each.metadata.name) === each.metadata.name,
  ) as Summary<K>[];
}
