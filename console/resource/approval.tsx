import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Action, Plan } from "../../schemas/api/plan.ts";
import { count, countToApprove } from "../../schemas/values/words.ts";
import { approve } from "../service/calls.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Button } from "../ui/inline.tsx";
import { Notice } from "../ui/notice.tsx";
import type { ControlTarget } from "./controls.tsx";
import { ActionList, Warnings } from "./plan.tsx";

/** Captured when the dialog opens, so that polling cannot change what the user is approving. */
interface Review {
  uid: string;
  generation: number;
  actions: Action[];
  warnings: string[];
}

export function Approval({ target, plan }: { target: ControlTarget; plan: Plan | undefined }): VNode {
  const [review, setReview] = useState<Review>();
  const { uid } = target.resource.metadata;
  const { awaiting: actions = [], generation } = target.resource.status;
  const open = (
    <Button
      look="button primary"
      onClick={() => setReview({ uid, generation, actions, warnings: plan?.warnings ?? [] })}
    >
      Review and approve
    </Button>
  );
  return (
    <>
      {actions.length > 0 && (
        <Notice tone="warning" title={`Waiting for approval of ${countToApprove(actions)}`} action={open}>
          <p class="muted">Nothing more of this change runs until someone approves it.</p>
        </Notice>
      )}
      {review && <ReviewDialog target={target} review={review} onClose={() => setReview(undefined)} />}
    </>
  );
}

function ReviewDialog({ target, review, onClose }: { target: ControlTarget; review: Review; onClose(): void }): VNode {
  const { resourceRef, showResult } = target;
  const { uid, generation, actions, warnings } = review;
  const approval = { uid, generation, actions: actions.map(({ key }) => key) };
  return (
    <Dialog
      title={`Approve the change to ${resourceRef}?`}
      confirmLabel={`Approve ${count(actions.length, "action")}`}
      isDangerous
      onConfirm={() => approve(resourceRef, approval).then(showResult)}
      onClose={onClose}
    >
      <p class="muted">
        This cannot be undone. It lets revision {generation} go ahead, with these actions and no others.
      </p>
      <div class="card">
        <ActionList actions={actions} />
        <Warnings warnings={warnings} />
      </div>
    </Dialog>
  );
}
