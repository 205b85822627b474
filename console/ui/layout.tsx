import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { number } from "../../schemas/values/words.ts";

/** Takes the focus when its view opens, as a page that had loaded would. */
export function PageTitle({ children: title }: { children: string }): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${title} · Slipway`;
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {title}
    </h1>
  );
}

export function Card(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): VNode {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

export type Fact = [name: string, value: ComponentChildren];

/** Leaves out the entries that have no value. */
export function Facts({ entries, look }: { entries: Fact[]; look: "tiles" | "list" }): VNode {
  return (
    <dl class={`facts-${look}`}>
      {entries
        .filter(([, value]) => value !== undefined && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

interface Shortening {
  /** The index of the first item to show. */
  start?: number;
  /** When this changes, the list is short again. */
  scope?: string;
  startsWhole?: boolean;
}

/** Keeps a long list cheap to draw: `limit` items, and a button for the rest if there is any. */
export function useShortened<T>(
  items: T[],
  limit: number,
  { start = 0, scope = "", startsWhole }: Shortening = {},
): [shown: T[], showAll: VNode | false] {
  const [wholeIn, setWholeIn] = useState(startsWhole ? scope : undefined);
  if (wholeIn === scope || items.length <= limit) return [items, false];
  const from = Math.max(0, Math.min(start, items.length - limit));
  const showAll = (
    <button type="button" class="more" onClick={() => setWholeIn(scope)}>
      Show all {number(items.length)}
    </button>
  );
  return [items.slice(from, from + limit), showAll];
}
