import { SlipwayError } from "../../../engine/errors.ts";
import type { Ports } from "../../../engine/ports.ts";
import type { ActContext, Actor, ActResult } from "../../../engine/provider.ts";
import type { Kubernetes } from "../../../vendors/kubernetes/client.ts";
import { addressOf, Discovery } from "../../../vendors/kubernetes/discovery.ts";
import { keptValues, loadObjects, resolve, resolveRefs, type Written } from "../desired.ts";
import { OwnKinds } from "../kinds.ts";
import { withMark } from "../live.ts";
import { type AddOnTarget, clusterOf, type Input, type Memo } from "../model.ts";
import type { Enter } from "../observe/observe.ts";
import { removeHooks, runHook } from "./hooks.ts";
import { applyObject, awaitWorkloads, createNamespace, deleteObject } from "./objects.ts";
import { mark, unmark } from "./ownership.ts";
import type { AddOnSession, Prepared } from "./session.ts";

/** A failure is not remembered, since it may pass. */
function lazy<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

export function actor({ uploads }: Ports, enter: Enter, target: AddOnTarget, context: ActContext<Memo>): Actor<Input> {
  const { goal } = target;
  let client: Kubernetes | undefined;
  const connect = lazy(async () => {
    client = await enter(clusterOf(target), context);
    if (client) return client;
    throw new SlipwayError("ClusterGone", `${clusterOf(target)} is gone.`, { remedy: "Apply the cluster again." });
  });
  const load = lazy(async () => {
    if (goal.intent === "orphan") throw new Error("An orphaning has no objects to apply.");
    const spec = goal.intent === "apply" ? goal.spec : goal.lastSpec;
    const [api, objects] = [await connect(), await loadObjects(uploads, spec)];
    const [values, kept] = [await resolveRefs(target, spec, context), await keptValues(api, objects, spec, context)];
    const [discovery, ownKinds] = [new Discovery(api), new OwnKinds(objects)];
    const prepare = async (written: Written | undefined): Promise<Prepared> => {
      const resource = written && (ownKinds.find(written.object) ?? (await discovery.resourceOf(written.object)));
      if (!written || !resource) {
        const remedy = "See what it needs now with: slipway plan";
        throw new SlipwayError("KindGone", `The cluster no longer has the kind of ${written?.title}.`, { remedy });
      }
      const object = withMark(resolve(written, values, kept, context), target);
      return { written, object, address: addressOf(object, resource, spec.namespace) };
    };
    return { objects, prepare };
  });

  async function perform(session: AddOnSession, input: Input): Promise<ActResult> {
    switch (input.do) {
      case "namespace":
        return createNamespace(session, input);
      case "apply":
        return applyObject(session, input);
      case "hook":
        return runHook(session, input);
      case "remove-hooks":
        return removeHooks(session, input);
      case "await":
        return awaitWorkloads(session, input);
      case "mark":
        return mark(session, input);
      case "unmark":
        return unmark(session, input.entry);
      case "delete":
        return deleteObject(session, input.entry);
    }
  }

  const prepare = (index: number): Promise<Prepared> => load().then((loaded) => loaded.prepare(loaded.objects[index]));
  return {
    act: async (input, attempt) => perform({ api: await connect(), target, context, attempt, prepare }, input),
    close: () => client?.close(),
  };
}
