import type { Claim } from "../../../../schemas/api/bodies.ts";
import type { Problem } from "../../../../schemas/api/problem.ts";
import type { ActionMaker } from "../../../engine/toolkit/draft.ts";
import { idOf } from "../../../vendors/kubernetes/objects.ts";
import type { AddOnAction, Input, Wanted } from "../model.ts";

export function adoption({ entry, title, foreign }: Wanted, action: ActionMaker<Input>): AddOnAction[] {
  if (entry === undefined) return [];
  const summary = `${foreign?.mark ? "Take over" : "Adopt"} ${title}, by putting the ownership label on it`;
  return [{ ...action(`mark:${idOf(entry)}`, summary, { do: "mark", entry, seen: foreign?.mark }), adopts: true }];
}

export function whyNotAdopt(
  { title, foreign }: Wanted,
  claim: Claim | undefined,
  serviceId: string,
): Problem | undefined {
  const { mark, addOn, helmRelease } = foreign ?? {};
  if (addOn) {
    const remedy = `Take it out of one of the two. To move it here, orphan addon/${addOn} and adopt both again.`;
    return { message: `${title} belongs to addon/${addOn}.`, remedy };
  }
  const isElsewhere = mark !== undefined && !mark.startsWith(`${serviceId}.`);
  if (claim === "take-over" || (claim === "adopt" && !isElsewhere)) return undefined;
  const owner = isElsewhere
    ? "another Slipway service owns it"
    : helmRelease
      ? `Helm release ${helmRelease} made it`
      : "this add-on did not make it";
  const remedy = `Give it another name, or manage that one with: slipway apply ${isElsewhere ? "--take-over" : "--adopt"}`;
  return { message: `${title} exists already, and ${owner}.`, remedy };
}
