import type { VNode } from "preact";
import type { Rollout } from "../../schemas/api/rollouts.ts";
import { loadRollouts } from "../service/calls.ts";
import { usePolled } from "../service/use-polled.ts";
import { useKey, useTruncatedList } from "../ui/hooks.tsx";
import { Icon } from "../ui/icon.tsx";
import { PageTitle } from "../ui/layout.tsx";
import { Empty, LoadingOrError, StaleNotice } from "../ui/states.tsx";
import { RolloutCard } from "./card.tsx";

const INITIAL_ROLLOUTS = 8;

const isOver = ({ state }: Rollout): boolean => state === "Succeeded" || state === "Cancelled";

export function RolloutsView({ fleetLink }: { fleetLink: string }): VNode {
  const rollouts = usePolled(loadRollouts, (all) => (all.some(({ state }) => state === "Running") ? 2 : 5));
  useKey("Escape", () => location.assign(fleetLink));
  const openFirst = (rollouts.value ?? []).toSorted(
    (a, b) => Number(isOver(a)) - Number(isOver(b)) || b.createdAt.localeCompare(a.createdAt),
  );
  const [shown, showAll] = useTruncatedList(openFirst, INITIAL_ROLLOUTS);
  return (
    <>
      <StaleNotice polled={rollouts} />
      <a class="back" href={fleetLink} aria-keyshortcuts="Escape">
        <Icon name="back" />
        Fleet
      </a>
      <PageTitle>Rollouts</PageTitle>
      {rollouts.value === undefined && <LoadingOrError failure={rollouts.failure} retry={rollouts.refresh} />}
      {rollouts.value?.length === 0 && (
        <div class="card">
          <Empty icon="fleet" title="No rollouts">
            <p class="muted">An apply with a RolloutPolicy among its files, or with --waves, starts one.</p>
          </Empty>
        </div>
      )}
      {shown.map((rollout) => (
        <RolloutCard key={rollout.id} rollout={rollout} isOver={isOver(rollout)} onChange={rollouts.refresh} />
      ))}
      {showAll}
    </>
  );
}
