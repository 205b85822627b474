import type { VNode } from "preact";
import { useCallback } from "preact/hooks";
import type { Rollout, RolloutMember, WaveView } from "../../schemas/api/rollouts.ts";
import { describeReason, termsOfWave, titleOfWave } from "../../schemas/values/words.ts";
import { linkTo } from "../route.ts";
import { loadRolloutMembers } from "../service/calls.ts";
import { usePolled } from "../service/use-polled.ts";
import { Badge, Time } from "../ui/inline.tsx";
import { Card } from "../ui/layout.tsx";
import { FailureText } from "../ui/notice.tsx";
import { ROLLOUT_TONES } from "../vocabulary.ts";
import { RolloutControls } from "./controls.tsx";

/** A rollout's members never change. */
const MEMBERS_POLL_SECONDS = 3600;

interface CardProps {
  rollout: Rollout;
  isOver: boolean;
  onChange(): void;
}

export function RolloutCard({ rollout, isOver, onChange }: CardProps): VNode {
  const { id, state, message, failure, reason, requestedBy, approvedBy, createdAt, soakEndsAt, waves } = rollout;
  const load = useCallback(() => loadRolloutMembers(id), [id]);
  const { value: members } = usePolled(load, () => MEMBERS_POLL_SECONDS);
  return (
    <Card title={id} aside={<Badge tone={ROLLOUT_TONES[state]} label={state} />}>
      <div class="row rollout-summary">
        <div>
          {reason && <p class="prose">{describeReason(reason)}</p>}
          {state === "Halted" && failure ? (
            <FailureText failure={failure} />
          ) : (
            <p class="prose">
              {message}
              {soakEndsAt && (
                <span class="muted">
                  , which ends <Time at={soakEndsAt} />
                </span>
              )}
            </p>
          )}
          <p class="muted small">
            Started by {requestedBy} <Time at={createdAt} />
            {approvedBy && `, approved by ${approvedBy}`}
          </p>
        </div>
        {members && !isOver && <RolloutControls rollout={rollout} members={members} onChange={onChange} />}
      </div>
      <details open={!isOver}>
        <summary>
          {rollout.wavesDone} of {waves.length} waves passed
        </summary>
        <table>
          <thead>
            <tr>
              <th scope="col">Wave</th>
              <th scope="col">State</th>
              <th scope="col">Members</th>
            </tr>
          </thead>
          <tbody>
            {waves.map((wave, index) => (
              <WaveRow
                key={index}
                rollout={rollout}
                wave={wave}
                index={index}
                members={members?.filter((each) => each.wave === index + 1) ?? []}
              />
            ))}
          </tbody>
        </table>
      </details>
    </Card>
  );
}

function WaveRow(props: { rollout: Rollout; wave: WaveView; index: number; members: RolloutMember[] }): VNode {
  const {
    rollout: { state, wavesDone },
    wave,
    index,
    members,
  } = props;
  return (
    <tr>
      <th scope="row" class="unbroken">
        {index + 1}. {titleOfWave(wave)}
        <p class="muted small">{termsOfWave(wave)}</p>
        {wave.promotedBy && <p class="muted small">promoted by {wave.promotedBy}</p>}
      </th>
      <td>
        {index < wavesDone && <Badge tone="good" label="Passed" />}
        {index === wavesDone && <Badge tone={ROLLOUT_TONES[state]} label={state} />}
        {index > wavesDone && <Badge tone="quiet" icon="waiting" label="Not begun" />}
      </td>
      <td>
        <p class="labels">
          {members.map(({ resource, intent }) => (
            <a key={resource} class="chip" href={linkTo(resource)}>
              {intent === "apply" ? resource : `${intent} ${resource}`}
            </a>
          ))}
        </p>
      </td>
    </tr>
  );
}
