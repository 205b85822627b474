import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { number } from "../../schemas/values/words.ts";
import { Button } from "./inline.tsx";

/** A keyboard shortcut for the whole page. It is off while a field has the focus or a dialog is open. */
export function useKey(key: string, act: () => void): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
      if (document.querySelector("input:focus, select:focus, dialog[open]")) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [key, act]);
}

interface TruncationOptions {
  /** The index of the first item to show. */
  start?: number;
  /** When this changes, an expanded list collapses again. */
  scope?: string;
  startsExpanded?: boolean;
}

/** Keeps a long list cheap to render: returns `limit` items, and a "Show all" button if there are more. */
export function useTruncatedList<T>(
  items: T[],
  limit: number,
  { start = 0, scope = "", startsExpanded }: TruncationOptions = {},
): [shown: T[], showAll: VNode | false] {
  const [expandedScope, setExpandedScope] = useState(startsExpanded ? scope : undefined);
  if (expandedScope === scope || items.length <= limit) return [items, false];
  const from = Math.max(0, Math.min(start, items.length - limit));
  const showAll = (
    <Button look="more" onClick={() => setExpandedScope(scope)}>
      Show all {number(items.length)}
    </Button>
  );
  return [items.slice(from, from + limit), showAll];
}
