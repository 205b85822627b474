import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../service/use-action.ts";
import { Button } from "./inline.tsx";
import { ActionError } from "./notice.tsx";

interface DialogProps {
  title: string;
  confirmLabel: string;
  isDangerous?: boolean;
  onConfirm(form: FormData): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** A confirmation that stays open to show the error if its request fails. `<dialog>` traps and restores the focus. */
export function Dialog({ title, confirmLabel, isDangerous, onConfirm, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const action = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const close = (): void => dialog.current?.close();
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    void action.run(() => onConfirm(form).then(close));
  };
  // "Go back" comes before the other button, so a stray Enter confirms nothing dangerous.
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id={id}>{title}</h2>
        <div class="dialog-body">{children}</div>
        <ActionError failure={action.failure} />
        <footer>
          <Button onClick={close}>Go back</Button>
          <button type="submit" class={`button ${isDangerous ? "danger" : "primary"}`} aria-disabled={action.isRunning}>
            {confirmLabel}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
