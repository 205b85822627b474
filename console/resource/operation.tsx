import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Operation, Step } from "../../schemas/api/bodies.ts";
import { number } from "../../schemas/values/words.ts";
import { elapsed, words } from "../format.ts";
import { linkTo } from "../route.ts";
import { Icon, type IconName } from "../ui/icon.tsx";
import { Card, useShortened } from "../ui/layout.tsx";
import { Badge, Time } from "../ui/marks.tsx";
import { FailureText } from "../ui/notice.tsx";
import { STATE_TONES } from "../vocabulary.ts";
import { PlanCard } from "./plan.tsx";

const STEPS_AT_FIRST = 12;
const STEP_ICONS: Record<Step["state"], IconName> = {
  pending: "waiting",
  running: "busy",
  done: "good",
  failed: "bad",
};

interface OperationProps {
  address: string;
  operation: Operation;
  /** It was picked, from the history or by a preview, so the page does not move on to a newer one. */
  isPicked: boolean;
}

export function OperationCards({ address, operation, isPicked }: OperationProps): VNode {
  const { id, type, preview, state, message, failure, requestedBy, approvedBy, createdAt, finishedAt } = operation;
  const { resource, steps, plan, links, isRepair } = operation;
  const title = preview
    ? "Preview of the stored spec"
    : `${words(isRepair ? "repair" : type)}, revision ${resource.generation}`;
  const aside = (
    <p class="badges">
      {isPicked && (
        <a class="small" href={linkTo(address)}>
          Back to the latest
        </a>
      )}
      <Badge tone={STATE_TONES[state]} label={state} />
    </p>
  );
  const hasPlan = plan && (preview || plan.stages.length + plan.warnings.length > 0);
  // The plan of work that was over before the page opened would only push the rest down.
  const [wantsPlan, setWantsPlan] = useState(state !== "Succeeded");
  const showsPlan = wantsPlan || isPicked;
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
        {steps.length > 0 && <Timeline steps={steps} isLive={state === "Running"} />}
        {failure && isPicked ? (
          <div class="row">
            <FailureText failure={failure} />
          </div>
        ) : (
          steps.length === 0 && <p class="row prose">{message}</p>
        )}
        {hasPlan && !showsPlan && (
          <button type="button" class="more" onClick={() => setWantsPlan(true)}>
            Show its plan
          </button>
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
  // A long one is shown from just before the place where it has failed, or is at work.
  const failedAt = steps.findIndex(({ state }) => state === "failed");
  const front = failedAt === -1 ? steps.findIndex(({ state }) => state !== "done") : failedAt;
  const [shown, showAll] = useShortened(steps, STEPS_AT_FIRST, { start: front - 2 });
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
