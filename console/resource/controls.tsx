import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { cancel, pause, reconcile, resume } from "../service/calls.ts";
import type { ActionRunner } from "../service/use-action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";
import type { Subject } from "./subject.ts";

interface QuestionProps {
  subject: Subject;
  onClose(): void;
}

export function Controls({ subject, action }: { subject: Subject; action: ActionRunner }): VNode {
  const { address, resource, follow } = subject;
  const { isBusy, awaiting, retryAt, paused } = resource.status;
  const [question, setQuestion] = useState<"pause" | "cancel">();
  const close = (): void => setQuestion(undefined);
  const control = (icon: IconName, label: string, onClick: () => void): VNode => (
    <button type="button" class="button" aria-disabled={action.isRunning} onClick={onClick}>
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <div class="controls">
      {(isBusy || awaiting || retryAt) && control("stop", "Cancel", () => setQuestion("cancel"))}
      {paused?.scope === "resource"
        ? control("play", "Resume", () => action.run(() => resume(address).then(follow)))
        : control("pause", "Pause", () => setQuestion("pause"))}
      {control("refresh", "Reconcile", () => action.run(() => reconcile(address).then(follow)))}
      {question === "pause" && <PauseDialog subject={subject} onClose={close} />}
      {question === "cancel" && <CancelDialog subject={subject} onClose={close} />}
    </div>
  );
}

function PauseDialog({ subject: { address, follow }, onClose }: QuestionProps): VNode {
  const confirm = (form: FormData): Promise<void> =>
    pause(address, { for: String(form.get("for")) || undefined }).then(follow);
  return (
    <Dialog title={`Pause ${address}?`} confirmLabel="Pause" onConfirm={confirm} onClose={onClose}>
      <p class="muted">Changes, repairs, renewals and backups wait. Checks go on, so drift still shows.</p>
      <label class="field">
        How long
        <select name="for">
          <option value="">Until it is resumed</option>
          <option value="1h">1 hour</option>
          <option value="8h">8 hours</option>
          <option value="1d">1 day</option>
          <option value="7d">7 days</option>
        </select>
      </label>
    </Dialog>
  );
}

function CancelDialog({ subject: { address, resource, follow }, onClose }: QuestionProps): VNode {
  // Work that has been submitted since the dialog opened is not what the operator means.
  const [{ operationId, isBusy }] = useState(resource.status);
  const confirm = (form: FormData): Promise<void> =>
    cancel(address, { operationId, now: form.has("now") }).then(follow);
  return (
    <Dialog
      title={`Cancel the work on ${address}?`}
      confirmLabel="Cancel the work"
      isDangerous
      onConfirm={confirm}
      onClose={onClose}
    >
      <p class="muted">
        A change that has done nothing yet is withdrawn. One that has begun stops between actions, and the resource
        stays Failed until it is applied again or rolled back.
      </p>
      {isBusy && (
        <label class="choice">
          <input type="checkbox" name="now" />
          Also give up the actions that have begun, which may leave a node cordoned
        </label>
      )}
    </Dialog>
  );
}
