import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Operation, ResourceView } from "../../schemas/api/bodies.ts";
import { cancel, pause, reconcile, resume } from "../service/calls.ts";
import type { AsyncAction } from "../service/use-action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";

/** The resource that a button or a dialog acts on. */
export interface ControlTarget {
  /** `doks/staging` */
  resourceRef: string;
  resource: ResourceView;
  /** Refreshes the page after a request, and opens the operation if that is a preview. */
  showResult(started: Operation | undefined): void;
}

export type ControlsProps = { target: ControlTarget; action: AsyncAction };

interface ControlDialogProps {
  target: ControlTarget;
  onClose(): void;
}

export function Controls({ target, action }: ControlsProps): VNode {
  const { resourceRef, resource, showResult } = target;
  const { isBusy, awaiting, retryAt, paused } = resource.status;
  const [openDialog, setOpenDialog] = useState<"pause" | "cancel">();
  const close = (): void => setOpenDialog(undefined);
  const control = (icon: IconName, label: string, onClick: () => void): VNode => (
    <button type="button" class="button" aria-disabled={action.isRunning} onClick={onClick}>
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <div class="controls">
      {(isBusy || awaiting || retryAt) && control("stop", "Cancel", () => setOpenDialog("cancel"))}
      {paused?.scope === "resource"
        ? control("play", "Resume", () => action.run(() => resume(resourceRef).then(showResult)))
        : control("pause", "Pause", () => setOpenDialog("pause"))}
      {control("refresh", "Reconcile", () => action.run(() => reconcile(resourceRef).then(showResult)))}
      {openDialog === "pause" && <PauseDialog target={target} onClose={close} />}
      {openDialog === "cancel" && <CancelDialog target={target} onClose={close} />}
    </div>
  );
}

function PauseDialog({ target: { resourceRef, showResult }, onClose }: ControlDialogProps): VNode {
  const confirm = (form: FormData): Promise<void> =>
    pause(resourceRef, { for: String(form.get("for")) || undefined }).then(showResult);
  return (
    <Dialog title={`Pause ${resourceRef}?`} confirmLabel="Pause" onConfirm={confirm} onClose={onClose}>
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

function CancelDialog({ target: { resourceRef, resource, showResult }, onClose }: ControlDialogProps): VNode {
  // Captured when the dialog opens, so that work submitted after that is not cancelled.
  const [{ operationId, isBusy }] = useState(resource.status);
  const confirm = (form: FormData): Promise<void> =>
    cancel(resourceRef, { operationId, now: form.has("now") }).then(showResult);
  return (
    <Dialog
      title={`Cancel the work on ${resourceRef}?`}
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
