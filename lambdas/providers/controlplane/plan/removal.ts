import { digestOf } from "../../../engine/ids.ts";
import type { Item } from "../../../vendors/controlplane/client.ts";
import type { Difference } from "../compare.ts";
import { isProtected, PROTECTED_TAG } from "../tags.ts";
import { action, type Draft, type Situation, toChange } from "./draft.ts";

/** Deletes the object: for good, or because of `replacing`. */
export function planRemoval({ target, title, children }: Situation, live: Item, replacing: Difference[] = []): Draft {
  const { memo } = target;
  const { id } = live;
  if (memo?.deleting && memo.id === id) {
    const waiting = action(`gone:${id}`, `Wait until ${title} is gone`, { do: "delete", id, children });
    return { stages: [[waiting]], memo: { deleting: true } };
  }
  if (isProtected(live)) {
    const remedy = `Set the tag to false in spec.tags, and apply that first.`;
    return { refusals: [{ message: `The tag ${PROTECTED_TAG} forbids deleting ${title}.`, remedy }] };
  }
  if (live.origin === "builtin") {
    const remedy =
      replacing.length > 0 ? `Set provider to ${live.provider}.` : "Forget it with: slipway delete --orphan";
    return { refusals: [{ message: `Control Plane's own ${title} cannot be deleted or replaced.`, remedy }] };
  }

  const doomed = [...new Set([...(memo?.doomed ?? []), ...children])].sort();
  const reasons = replacing.map(toChange);
  const fields = reasons.map(({ field }) => field).join(", ");
  const deletion = action(
    // An approval names the key, and so covers these reasons and these children alone.
    `${fields ? "replace" : "delete"}:${id}:${digestOf([reasons.map(({ field, to }) => [field, to]), doomed])}`,
    fields ? `Delete ${title} to make it anew, since it cannot change its ${fields}` : `Delete ${title}`,
    { do: "delete", id, children: doomed },
    "destructive",
    [...reasons, ...children.map((child) => child.split("/")).map(([field = "", from]) => ({ field, from }))],
  );
  return {
    stages: [[{ ...deletion, replaces: fields !== "" }]],
    warnings: children.some((child) => child.startsWith("volumeset/"))
      ? ["The data in its volume sets goes with it."]
      : [],
    memo: { doomed },
  };
}
