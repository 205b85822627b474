import type { ComponentChildren, VNode } from "preact";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { formatDuration, humanize } from "../format.ts";
import { PHASE_TONES, type Tone } from "../vocabulary.ts";
import { Icon, type IconName } from "./icon.tsx";

const EXACT_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

/** `more` is the foot of a card, which shows the rest of it. */
type ButtonLook = "button" | "button primary" | "more";

export function Button(props: { look?: ButtonLook; onClick(): void; children: ComponentChildren }): VNode {
  return (
    <button type="button" class={props.look ?? "button"} onClick={props.onClick}>
      {props.children}
    </button>
  );
}

export function Badge({ tone, label, icon = tone }: { tone: Tone; label: string; icon?: IconName }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <Icon name={icon} />
      {humanize(label)}
    </span>
  );
}

export function PhaseBadges({ status: { phase, paused } }: Pick<ResourceSummary, "status">): VNode {
  const tone = PHASE_TONES[phase];
  return (
    <span class="badges">
      <Badge tone={tone} label={phase} icon={paused && tone === "busy" ? "waiting" : tone} />
      {paused && <Badge tone="quiet" icon="pause" label="Paused" />}
    </span>
  );
}

export function Time({ at }: { at: string }): VNode {
  const ago = Date.now() - Date.parse(at);
  const relative = ago < 0 ? `in ${formatDuration(-ago)}` : `${formatDuration(ago)} ago`;
  return (
    <time dateTime={at} title={EXACT_TIME.format(new Date(at))}>
      {Math.abs(ago) < 5000 ? "just now" : relative}
    </time>
  );
}

export function NoValue(): VNode {
  return (
    <span class="faint" role="img" aria-label="none">
      –
    </span>
  );
}
