import type { ComponentChildren, VNode } from "preact";
import type { PauseView } from "../../schemas/api/control.ts";
import type { Failure } from "../../schemas/api/problem.ts";
import type { Tone } from "../vocabulary.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Time } from "./inline.tsx";

interface NoticeProps {
  tone: Tone;
  icon?: IconName;
  title: string;
  /** A button. */
  action?: ComponentChildren;
  /** Has screen readers announce it at once. For the result of something that the user has just done. */
  isAlert?: boolean;
  children?: ComponentChildren;
}

export function Notice({ tone, icon = tone, title, action, isAlert, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`} role={isAlert ? "alert" : undefined}>
      <Icon name={icon} />
      <div class="notice-text">
        <strong>{title}</strong>
        {children}
      </div>
      {action}
    </div>
  );
}

export function FailureText({ failure }: { failure: Failure }): VNode {
  const { message, remedy, step, host, problems = [] } = failure;
  const where = [step && `Step: ${step}`, host && `Host: ${host}`].filter(Boolean).join(" · ");
  return (
    <>
      {!(problems[0] && message.includes(problems[0].message)) && <p class="prose">{message}</p>}
      {problems.length > 0 ? (
        <ul class="problems">
          {problems.map((problem, index) => (
            <li key={index}>
              {[problem.host, problem.field, problem.message].filter(Boolean).join(": ")}{" "}
              <span class="muted">{problem.remedy}</span>
            </li>
          ))}
        </ul>
      ) : (
        <p class="prose muted">{remedy}</p>
      )}
      {where && <p class="muted small">{where}</p>}
    </>
  );
}

export function ActionError({ failure }: { failure: Failure | undefined }): VNode | null {
  return failure ? (
    <Notice tone="bad" title="That was not done" isAlert>
      <FailureText failure={failure} />
    </Notice>
  ) : null;
}

export function PauseNotice({ pause, children }: { pause: PauseView; children?: ComponentChildren }): VNode {
  const { scope, by, since, until, reason } = pause;
  const title = `${scope === "service" ? "The whole service was paused" : "Paused"} by ${by}`;
  return (
    <Notice tone="quiet" icon="pause" title={title}>
      <p class="muted">
        The pause began <Time at={since} />. Changes, repairs and renewals wait. {reason && `${reason}. `}
        {until && (
          <>
            They resume <Time at={until} />.{" "}
          </>
        )}
        {children}
      </p>
    </Notice>
  );
}
