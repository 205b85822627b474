import type { ComponentChildren, VNode } from "preact";
import type { Failure } from "../../schemas/api/problem.ts";
import type { Polled } from "../service/use-polled.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Button, Time } from "./inline.tsx";
import { FailureText, Notice } from "./notice.tsx";

// The empty, loading, failed and stale states of a view.

const TITLES: Record<string, string> = {
  WrongConsoleToken: "This link does not open the console",
  ConsoleStopped: "The console has stopped",
  ServiceUnreachable: "The service cannot be reached",
  NoService: "The service cannot be reached",
  NoAnswer: "The service does not answer",
  Forbidden: "You do not have permission",
};

const failureTitle = ({ code }: Failure): string => TITLES[code] ?? "The service could not be read";

export function Empty(props: { icon: IconName; title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

/** For a view whose first read is under way, or has failed. */
export function LoadingOrError({ failure, retry }: { failure: Failure | undefined; retry(): void }): VNode {
  if (failure === undefined) {
    return (
      <p class="loading" role="status">
        <Icon name="busy" /> Loading
      </p>
    );
  }
  const isLockedOut = failure.code === "WrongConsoleToken" || failure.code === "Forbidden";
  return (
    <div class="card" role="alert">
      <Empty icon={isLockedOut ? "lock" : "warning"} title={failureTitle(failure)}>
        <FailureText failure={failure} />
        <Button onClick={retry}>Try again</Button>
      </Empty>
    </div>
  );
}

/** Warns that polling has failed, and that the data below is old. */
export function StaleNotice({ polled: { failure, readAt, refresh } }: { polled: Polled<unknown> }): VNode | null {
  if (failure === undefined || readAt === undefined) return null;
  const retry = <Button onClick={refresh}>Try again</Button>;
  return (
    <div class="in-sight">
      <Notice tone="bad" title={failureTitle(failure)} action={retry} isAlert>
        <FailureText failure={failure} />
        <p class="muted" aria-live="off">
          What you see was read <Time at={readAt} />. The page keeps trying.
        </p>
      </Notice>
    </div>
  );
}
