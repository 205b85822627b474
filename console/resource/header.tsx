import type { VNode } from "preact";
import type { Operation } from "../../schemas/api/bodies.ts";
import { linkTo } from "../route.ts";
import { preview } from "../service/calls.ts";
import { useAction } from "../service/use-action.ts";
import { Button, PhaseBadges, Time } from "../ui/inline.tsx";
import { PageTitle } from "../ui/layout.tsx";
import { ActionError, FailureText, Notice, PauseNotice } from "../ui/notice.tsx";
import { PHASE_TONES } from "../vocabulary.ts";
import { Approval } from "./approval.tsx";
import { Controls, type ControlsProps, type ControlTarget } from "./controls.tsx";

interface HeaderProps {
  kindTitle: string | undefined;
  target: ControlTarget;
  operation: Operation | undefined;
  /** The last read has failed. */
  isStale: boolean;
}

/** The resource's name and buttons, and a notice for anything that needs attention. */
export function Header({ target, kindTitle, operation, isStale }: HeaderProps): VNode {
  const { metadata, spec, status } = target.resource;
  const { description } = spec as { description?: string };
  const labels = Object.entries(metadata.labels).map(([name, value]) => `${name}=${value}`);
  const action = useAction([isStale, status.phase, status.operationId, status.paused?.since].join());
  return (
    <>
      <header class="resource-header">
        <div class="identity">
          <div class="title">
            <PageTitle>{metadata.name}</PageTitle>
            <span role="status">
              <PhaseBadges status={status} />
            </span>
          </div>
          <p class="labels">
            <span class="muted">{kindTitle}</span>
            {labels.map((label) => (
              <a key={label} class="chip" href={linkTo("", { q: label })}>
                {label}
              </a>
            ))}
          </p>
          {description && <p class="prose">{description}</p>}
        </div>
        <Controls target={target} action={action} />
      </header>
      <ActionError failure={action.failure} />
      {status.paused?.scope === "resource" && <PauseNotice pause={status.paused} />}
      {status.holds?.map(({ pool, count, by, reason, until }) => (
        <Notice key={pool} tone={PHASE_TONES.Drifted} title={`Pool ${pool} is held at ${count}`}>
          {reason && <p class="prose">{reason}</p>}
          <p class="muted">
            Scaled by {by}. The hold ends <Time at={until} />.
          </p>
        </Notice>
      ))}
      {status.isCancelling && (
        <Notice tone="busy" title="It is being cancelled">
          <p class="muted">Actions that have begun are finished first, unless you cancel again and give them up.</p>
        </Notice>
      )}
      <Approval target={target} plan={operation?.id === status.operationId ? operation?.plan : undefined} />
      <ProblemNotice target={target} action={action} />
    </>
  );
}

function ProblemNotice({ target: { resourceRef, resource, showResult }, action }: ControlsProps): VNode | null {
  const { phase, message, failure, retryAt } = resource.status;
  if (phase !== "Failed" && phase !== "Degraded" && phase !== "Drifted") return null;
  const title = {
    Failed: "The last operation did not succeed",
    Degraded: "It needs a look",
    Drifted: failure ? "It is gone" : "It differs from its spec",
  };
  const showDifferences = (
    <Button onClick={() => action.run(() => preview(resourceRef).then(showResult))}>Show the differences</Button>
  );
  return (
    <Notice tone={PHASE_TONES[phase]} title={title[phase]} action={phase === "Drifted" && !failure && showDifferences}>
      {failure ? <FailureText failure={failure} /> : <p class="prose">{message}</p>}
      {retryAt && (
        <p class="muted">
          The next try is due <Time at={retryAt} />.
        </p>
      )}
    </Notice>
  );
}
