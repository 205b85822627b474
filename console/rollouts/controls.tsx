import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Rollout, RolloutMember } from "../../schemas/api/rollouts.ts";
import { count, listSome } from "../../schemas/values/words.ts";
import { ActionList } from "../resource/plan.tsx";
import { approveRollout, cancelRollout, promoteRollout, resumeRollout } from "../service/calls.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Button } from "../ui/inline.tsx";

const MOST_NAMED = 24;

interface ControlsProps {
  rollout: Rollout;
  members: RolloutMember[];
  onChange(): void;
}

type Verb = "approve" | "promote" | "resume" | "cancel";

const NEXT_STEPS: Partial<Record<Rollout["state"], [Verb, string]>> = {
  AwaitingApproval: ["approve", "Review and approve"],
  AwaitingPromotion: ["promote", "Promote"],
  Halted: ["resume", "Resume"],
};

export function RolloutControls(props: ControlsProps): VNode {
  // The rollout is captured with the verb, so that polling cannot move the dialog on to the next gate.
  const [asked, setAsked] = useState<{ verb: Verb; rollout: Rollout }>();
  const { rollout } = props;
  const [next, label] = NEXT_STEPS[rollout.state] ?? [];
  return (
    <div class="controls">
      {next && (
        <Button look="button primary" onClick={() => setAsked({ verb: next, rollout })}>
          {label}
        </Button>
      )}
      <Button onClick={() => setAsked({ verb: "cancel", rollout })}>Cancel</Button>
      {asked && <Confirmation {...props} {...asked} onClose={() => setAsked(undefined)} />}
    </div>
  );
}

function Confirmation({
  verb,
  rollout,
  members,
  onChange,
  onClose,
}: ControlsProps & { verb: Verb; onClose(): void }): VNode {
  const { id } = rollout;
  const wave = rollout.wavesDone + 1;
  const sending = (send: () => Promise<unknown>) => ({ onConfirm: () => send().then(onChange), onClose });
  switch (verb) {
    case "approve": {
      const destroyed = members.filter((member) => member.wave >= wave && member.destructive.length > 0);
      const label = `Approve ${count(destroyed.flatMap(({ destructive }) => destructive).length, "action")}`;
      return (
        <Dialog
          title={`Approve rollout ${id}?`}
          confirmLabel={label}
          isDangerous
          {...sending(() => approveRollout(id))}
        >
          <p class="muted">This cannot be undone. Its waves go ahead, with these destructive actions and no others.</p>
          {destroyed.map(({ resource, destructive }) => (
            <div key={resource} class="card">
              <header>{resource}</header>
              <ActionList actions={destructive} />
            </div>
          ))}
        </Dialog>
      );
    }
    case "promote": {
      const nextGate = rollout.waves.findIndex(({ gate }, index) => gate && index >= wave);
      const released = members.filter(
        (each) => each.intent !== "check" && each.wave >= wave && (nextGate < 0 || each.wave <= nextGate),
      );
      return (
        <Dialog
          title={`Open the gate of wave ${wave}?`}
          confirmLabel="Open the gate"
          {...sending(() => promoteRollout(id, wave))}
        >
          <p class="muted">
            With no further gate, this changes{" "}
            {listSome(
              released.map(({ resource }) => resource),
              MOST_NAMED,
            )}
            .
          </p>
        </Dialog>
      );
    }
    case "resume":
      return (
        <Dialog title={`Resume rollout ${id}?`} confirmLabel="Resume the rollout" {...sending(() => resumeRollout(id))}>
          <p class="muted">Wave {wave} is submitted again, and its soak starts afresh.</p>
        </Dialog>
      );
    case "cancel":
      return (
        <Dialog
          title={`Cancel rollout ${id}?`}
          confirmLabel="Cancel the rollout"
          isDangerous
          {...sending(() => cancelRollout(id))}
        >
          <p class="muted">No more members are submitted. Those that have been run on, and nothing is rolled back.</p>
        </Dialog>
      );
  }
}
