import type { VNode } from "preact";
import type { Tone } from "../vocabulary.ts";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5";

/** Each tone has a shape of its own, so that colour is never the only signal. */
const PATHS = {
  good: `${RING}M5.4 8.2l1.8 1.8l3.4-3.8`,
  busy: "M8 1.75a6.25 6.25 0 1 1-6.25 6.25",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  bad: `${RING}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  quiet: `${RING}M5.5 8h5`,
  waiting: RING,
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 1 0 0-9.5M10.5 10.5l3.5 3.5",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3l7.5 5l-7.5 5z",
  stop: "M4 4h8v8h-8z",
  refresh: "M13.3 6.5a5.5 5.5 0 1 0 .1 2.5M13.5 2.5v4h-4",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5v-2.5a2.5 2.5 0 0 1 5 0v2.5",
  back: "M9.5 3.5l-4.5 4.5l4.5 4.5",
  sort: "M8 13v-10M4.5 6.5l3.5-3.5l3.5 3.5",
  theme: `${RING}v12.5M8 5l3-2M8 8.5l5.3-3.5M8 12l6.2-4`,
  fleet: "M8 2l6 3l-6 3l-6-3zM2 8l6 3l6-3M2 11l6 3l6-3",
} satisfies Record<Tone, string> & Record<string, string>;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
