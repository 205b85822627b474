import type { ObserveContext, Provider, ProvidersFor, Queries } from "../../engine/provider.ts";
import { perform } from "./act/perform.ts";
import { connect, type Settings } from "./connect.ts";
import { importObjects } from "./import.ts";
import { joinScript } from "./join.ts";
import { type CplnKind, GVC, LOCATION, MK8S, SECRET } from "./kinds.ts";
import { type CplnTarget, type Facts, type Input, type Memo, memoSchema, type Spec } from "./model.ts";
import { observe } from "./observe.ts";
import { plan } from "./plan/plan.ts";
import { Subject } from "./subject.ts";

export function controlPlaneProviders(settings: Settings): ProvidersFor<CplnKind["kind"]> {
  return {
    Mk8sCluster: providerFor(MK8S, settings),
    Gvc: providerFor(GVC, settings),
    ControlPlaneLocation: providerFor(LOCATION, settings),
    ControlPlaneSecret: providerFor(SECRET, settings),
  };
}

function providerFor(kind: CplnKind, settings: Settings): Provider<Spec, Memo, Facts, Input> {
  const subjectOf = async (target: CplnTarget, context: ObserveContext): Promise<Subject> =>
    new Subject(await connect(settings, context, target.memo?.org ?? target.goal.spec?.org), kind, target, context);
  const join: Queries<Spec, Memo>["join"] = async (input, context, target) => {
    if (target === undefined) throw new Error("The query was given no resource.");
    return await joinScript(await subjectOf(target, context), input);
  };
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
        act: async (input, attempt) => perform({ subject: await subjectOf(target, context), context, attempt }, input),
      };
    },
    queries: {
      import: async (input, context) => importObjects(await connect(settings, context, input.org), kind, input),
      ...(kind.wire === "mk8s" && { join }),
    },
  };
}
