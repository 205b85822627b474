import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Operation, Step } from "../../schemas/api/bodies.ts";
import { describeReason, number } from "../../schemas/values/words.ts";
import { elapsed, humanize } from "../format.ts";
import { linkTo } from "../route.ts";
import { useTruncatedList } from "../ui/hooks.tsx";
import { Icon, type IconName } from "../ui/icon.tsx";
import { Badge, Button, Time } from "../ui/inline.tsx";
import { Card } from "../ui/layout.tsx";
import { FailureText } from "../ui/notice.tsx";
import { STATE_TONES } from "../vocabulary.ts";
import { PlanCard } from "./plan.tsx";

const INITIAL_STEPS = 12;
const STEP_ICONS: Record<Step["state"], IconName> = {
  pending: "waiting",
  running: "busy",
  done: "good",
  failed: "bad",
};

interface OperationProps {
  resourceRef: string;
  operation: Operation;
  /** The URL names this operation, so the page stays on it when a newer one starts. */
  isSelected: boolean;
}

export function OperationCards({ resourceRef, operation, isSelected }: OperationProps): VNode {
  const { id, type, preview, state, message, failure, requestedBy, approvedBy, createdAt, finishedAt } = operation;
  const { resource, steps, plan, links, isRepair, reason } = operation;
  const title = preview
    ? "Preview of the stored spec"
    : `${humanize(isRepair ? "repair" : type)}, revision ${resource.generation}`;
  const aside = (
    <p class="badges">
      {isSelected && (
        <a class="small" href={linkTo(resourceRef)}>
          Back to the latest
        </a>
      )}
      <Badge tone={STATE_TONES[state]} label={state} />
    </p>
  );
  const hasPlan = plan && (preview || plan.stages.length + plan.warnings.length > 0);
  // If the operation had already succeeded when the page opened, its plan starts collapsed to save room.
  const [wantsPlan, setWantsPlan] = useState(state !== "Succeeded");
  const showsPlan = wantsPlan || isSelected;
  return (
    <>
      <Card title={title} aside={aside}>
        <p class="row muted small byline">
          <span>
            Asked for by {requestedBy} <Time at={createdAt} />
            {approvedBy && `, approved by ${approvedBy}`}
            {finishedAt && `, took ${elapsed(createdAt, finishedAt)}`}
          </span>
          <span class="badges">
            {links && <ExternalLink href={links.execution} label="Execution" />}
            {links && <ExternalLink href={links.logs} label="Logs" />}
            <code>{id}</code>
          </span>
        </p>
        {reason && (
          <p class="row prose" title={reason.commit}>
            {describeReason(reason)}
          </p>
        )}
        {steps.length > 0 && <Timeline steps={steps} isLive={state === "Running"} />}
        {failure && isSelected ? (
          <div class="row">
            <FailureText failure={failure} />
          </div>
        ) : (
          steps.length === 0 && <p class="row prose">{message}</p>
        )}
        {hasPlan && !showsPlan && (
          <Button look="more" onClick={() => setWantsPlan(true)}>
            Show its plan
          </Button>
        )}
      </Card>
      {hasPlan && showsPlan && <PlanCard plan={plan} />}
    </>
  );
}

function ExternalLink({ href, label }: { href: string; label: string }): VNode {
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

function Timeline({ steps, isLive }: { steps: Operation["steps"]; isLive: boolean }): VNode {
  const done = steps.filter(({ state }) => state === "done").length;
  // A long timeline starts two steps before the one that failed, or else the first that is not done.
  const failedAt = steps.findIndex(({ state }) => state === "failed");
  const focusedStep = failedAt === -1 ? steps.findIndex(({ state }) => state !== "done") : failedAt;
  const [shown, showAll] = useTruncatedList(steps, INITIAL_STEPS, { start: focusedStep - 2 });
  return (
    <>
      <div class="row">
        {done < steps.length && (
          <label class="progress muted small">
            <progress value={done} max={steps.length} />
            {number(done)} of {number(steps.length)} done
          </label>
        )}
        <ol class="timeline" aria-label="Steps">
          {shown.map(({ key, summary, host, state, note, startedAt, finishedAt }) => (
            <li key={key} class={state}>
              <span role="img" aria-label={state}>
                <Icon name={state === "running" && !isLive ? "quiet" : STEP_ICONS[state]} />
              </span>
              <div>
                {summary} {host && !summary.includes(host) && <span class="chip">{host}</span>}
                {note && state !== "done" && <p class="prose muted small">{note}</p>}
              </div>
              <span class="muted small">{startedAt && (finishedAt || isLive) && elapsed(startedAt, finishedAt)}</span>
            </li>
          ))}
        </ol>
      </div>
      {showAll}
    </>
  );
}
