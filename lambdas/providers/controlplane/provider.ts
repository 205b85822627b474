import {
  type ActResult,
  DONE,
  type ObserveContext,
  type Provider,
  type ProvidersFor,
  type Queries,
} from "../../engine/provider.ts";
import { issueKubeconfig, revoke } from "./act/keys.ts";
import { awaitAnswer, awaitReady, create, mark, remove, unmark, update } from "./act/objects.ts";
import type { CplnSession } from "./act/session.ts";
import { type CplnSettings, connect } from "./connect.ts";
import { type CplnKind, GVC, LOCATION, MK8S, SECRET } from "./kinds.ts";
import { type CplnFacts, type CplnInput, type CplnMemo, type CplnSpec, type CplnTarget, memoSchema } from "./model.ts";
import { observe } from "./observe.ts";
import { plan } from "./plan/plan.ts";
import { importObjects, joinScript, mk8sVersions } from "./queries.ts";
import { CplnResource } from "./resource.ts";

export function controlPlaneProviders(settings: CplnSettings): ProvidersFor<CplnKind["kind"]> {
  return {
    Mk8sCluster: providerFor(MK8S, settings),
    Gvc: providerFor(GVC, settings),
    ControlPlaneLocation: providerFor(LOCATION, settings),
    ControlPlaneSecret: providerFor(SECRET, settings),
  };
}

function providerFor(kind: CplnKind, settings: CplnSettings): Provider<CplnSpec, CplnMemo, CplnFacts, CplnInput> {
  const connectTo = async (target: CplnTarget, context: ObserveContext): Promise<CplnResource> => {
    const api = await connect(settings, context, target.memo?.org ?? target.goal.spec?.org);
    return new CplnResource(api, kind, target, context);
  };
  const join: Queries<CplnSpec, CplnMemo>["join"] = async (input, context, target) => {
    if (target === undefined) throw new Error("The query was given no resource.");
    return await joinScript(await connectTo(target, context), input);
  };
  const versions: Queries["versions"] = async (input, context) =>
    mk8sVersions(await connect(settings, context, input.org), input);
  return {
    memoSchema,
    observe: (targets, context) => observe(settings, kind, targets, context),
    plan: (target, facts, now) => plan(kind, target, facts, now),
    actor(first, given) {
      // Each call of a step has to see what the earlier ones have stored.
      const target = { ...first };
      const context: typeof given = {
        ...given,
        async remember(change) {
          await given.remember(change);
          target.memo &&= change(target.memo);
        },
      };
      return {
        act: async (input, attempt) => perform({ resource: await connectTo(target, context), context, attempt }, input),
      };
    },
    queries: {
      import: async (input, context) => importObjects(await connect(settings, context, input.org), kind, input),
      ...(kind.wire === "mk8s" && { join, versions }),
    },
  };
}

function perform(session: CplnSession, input: CplnInput): Promise<ActResult> {
  switch (input.do) {
    case "create":
      return create(session);
    case "await":
      return awaitReady(session);
    case "await-answer":
      return awaitAnswer(session);
    case "update":
      return update(session, input);
    case "mark":
      return mark(session, input);
    case "unmark":
      return unmark(session);
    case "delete":
      return remove(session, input);
    case "issue-kubeconfig":
      return issueKubeconfig(session, input);
    case "drop-kubeconfig":
      return session.context.dropKubeconfig().then(() => DONE);
    case "revoke":
      return revoke(session, input);
  }
}
