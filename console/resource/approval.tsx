import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Action, Plan } from "../../schemas/api/plan.ts";
import { count } from "../../schemas/values/words.ts";
import { approve } from "../service/calls.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Notice } from "../ui/notice.tsx";
import { ActionList, Warnings } from "./plan.tsx";
import type { Subject } from "./subject.ts";

/** Fixed when the dialog opens, so that what is approved is what was read, whatever has been submitted since. */
interface Review {
  uid: string;
  generation: number;
  actions: Action[];
  warnings: string[];
}

export function Approval({ subject, plan }: { subject: Subject; plan: Plan | undefined }): VNode {
  const [review, setReview] = useState<Review>();
  const { uid } = subject.resource.metadata;
  const { awaiting: actions = [], generation } = subject.resource.status;
  const open = (
    <button
      type="button"
      class="button primary"
      onClick={() => setReview({ uid, generation, actions, warnings: plan?.warnings ?? [] })}
    >
      Review and approve
    </button>
  );
  return (
    <>
      {actions.length > 0 && (
        <Notice
          tone="warning"
          title={`Waiting for approval of ${count(actions.length, "destructive action")}`}
          action={open}
        >
          <p class="muted">Nothing more of this change runs until someone approves it.</p>
        </Notice>
      )}
      {review && <ReviewDialog subject={subject} review={review} onClose={() => setReview(undefined)} />}
    </>
  );
}

function ReviewDialog({ subject, review, onClose }: { subject: Subject; review: Review; onClose(): void }): VNode {
  const { address, follow } = subject;
  const { uid, generation, actions, warnings } = review;
  const approval = { uid, generation, actions: actions.map(({ key }) => key) };
  return (
    <Dialog
      title={`Approve the change to ${address}?`}
      confirmLabel={`Approve ${count(actions.length, "action")}`}
      isDangerous
      onConfirm={() => approve(address, approval).then(follow)}
      onClose={onClose}
    >
      <p class="muted">
        This cannot be undone. It lets revision {generation} go ahead, with these destructive actions and no others.
      </p>
      <div class="card">
        <ActionList actions={actions} />
        <Warnings warnings={warnings} />
      </div>
    </Dialog>
  );
}
