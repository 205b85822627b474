import type { VNode } from "preact";
import { count, number, totalCost } from "../../schemas/values/words.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { GROUPS, isInPhase, type Row } from "./query.ts";

const TILES: { phase: string; title: string; icon: IconName }[] = [
  { phase: "", title: "Resources", icon: "fleet" },
  { phase: "attention", title: GROUPS.attention.title, icon: "warning" },
  { phase: "busy", title: GROUPS.busy.title, icon: "refresh" },
  { phase: "Ready", title: "Ready", icon: "good" },
];

/** Totals of what the search has found. Each count is also a filter. */
export function Summary({ rows, phase, onPhase }: { rows: Row[]; phase: string; onPhase(phase: string): void }): VNode {
  const costs = rows
    .filter((row) => isInPhase(row, phase) && row.status.outputs.monthlyCost !== undefined)
    .map(({ status }) => status.outputs);
  return (
    <section class="summary" aria-label="Summary">
      {TILES.map((tile) => {
        const amount = rows.filter((row) => isInPhase(row, tile.phase)).length;
        return (
          <button
            key={tile.phase}
            type="button"
            class={`tile ${amount > 0 ? `tile-${tile.icon}` : ""}`}
            aria-pressed={phase === tile.phase}
            onClick={() => onPhase(phase === tile.phase ? "" : tile.phase)}
          >
            <span class="tile-title">
              <Icon name={tile.icon} />
              {tile.title}
            </span>
            <span class="tile-value">{number(amount)}</span>
          </button>
        );
      })}
      <p
        class="tile"
        title="Nodes alone, at list prices. Only DigitalOcean clusters and k0s clusters' machines have a price."
      >
        <span class="tile-title">Nodes a month</span>
        <span class="tile-value">
          {costs.length > 0 ? totalCost(costs, Math.round) : "–"}{" "}
          {costs.length > 0 && <small>{count(costs.length, "cluster")}</small>}
        </span>
      </p>
    </section>
  );
}
