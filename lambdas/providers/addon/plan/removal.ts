import type { Risk } from "../../../../schemas/api/plan.ts";
import { holdsData, titleOf } from "../../../../schemas/kinds/addon/objects.ts";
import type { AddOnSpec } from "../../../../schemas/kinds/addon/spec.ts";
import { secondsIn } from "../../../../schemas/values/duration.ts";
import { type ActionMaker, actionsWithin } from "../../../engine/toolkit/draft.ts";
import { idOf, inTiers } from "../../../vendors/kubernetes/objects.ts";
import {
  type AddOnAction,
  type Comparison,
  type Entry,
  type Input,
  type Leaving,
  type Memo,
  renderingOf,
} from "../model.ts";
import { hookStages } from "./hooks.ts";

const UNMARK_SECONDS = 5 * 60;

export function deletionStages(spec: AddOnSpec, memo: Memo, { wanted, leaving }: Comparison): AddOnAction[][] {
  const seconds = secondsIn(spec.timeout);
  const hooks = (when: "pre" | "post"): AddOnAction[][] =>
    memo.release?.rendering ? hookStages(`${when}-delete`, wanted, memo, renderingOf(spec), seconds) : [];
  const removal = (some: Leaving[]): AddOnAction[][] =>
    removalStages(some, actionsWithin(seconds), ({ isHook }) => (isHook ? "safe" : "destructive"));
  // The last hooks need their namespace.
  const [foundation = []] = inTiers(leaving, ({ entry }) => entry);
  const goLast = leaving.filter((each) => each.entry.isHook || foundation.includes(each));
  return [
    ...hooks("pre"),
    ...removal(leaving.filter((each) => !goLast.includes(each))),
    ...hooks("post"),
    ...removal(goLast),
  ];
}

export function removalStages(
  leaving: Leaving[],
  action: ActionMaker<Input>,
  riskOf: (entry: Entry) => Risk,
): AddOnAction[][] {
  const remove = ({ entry, isKept }: Leaving): AddOnAction => {
    if (isKept) return unmark(entry);
    const risk = holdsData(entry) ? "destructive" : riskOf(entry);
    const summary = `Delete ${titleOf(entry.kind, entry)}${holdsData(entry) ? ", with all that it holds" : ""}`;
    return action(`delete:${idOf(entry)}`, summary, { do: "delete", entry }, risk);
  };
  return inTiers(leaving, ({ entry }) => entry)
    .reverse()
    .map((tier) => tier.map(remove));
}

export function unmark(entry: Entry): AddOnAction {
  const summary = `Leave ${titleOf(entry.kind, entry)} in the cluster, without the ownership label`;
  return actionsWithin<Input>(UNMARK_SECONDS)(`unmark:${idOf(entry)}`, summary, { do: "unmark", entry });
}
