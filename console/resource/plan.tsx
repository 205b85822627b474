import type { VNode } from "preact";
import type { Action, Change, Cost, Plan } from "../../schemas/api/plan.ts";
import { changedFields } from "../../schemas/values/diff.ts";
import { count, money } from "../../schemas/values/words.ts";
import { formatValue } from "../format.ts";
import { useTruncatedList } from "../ui/hooks.tsx";
import { Icon } from "../ui/icon.tsx";
import { Card } from "../ui/layout.tsx";
import { RISK_TONES } from "../vocabulary.ts";

const INITIAL_ACTIONS = 12;

export function PlanCard({ plan }: { plan: Plan }): VNode {
  const actions = plan.stages.flatMap((stage) => stage.actions);
  const [shown, showAll] = useTruncatedList(actions, INITIAL_ACTIONS);
  const byRisk = Object.keys(RISK_TONES).flatMap((risk) => {
    const amount = actions.filter((action) => action.risk === risk).length;
    return amount > 0 ? `${amount} ${risk}` : [];
  });
  const totals = actions.length > 0 && `${count(actions.length, "action")}: ${byRisk.join(", ")}`;
  return (
    <Card title="Plan" aside={<p class="muted small">{totals}</p>}>
      {actions.length > 0 ? <ActionList actions={shown} /> : <p class="row muted">There is nothing to change.</p>}
      {showAll}
      <Warnings warnings={plan.warnings} />
      {plan.monthlyCost && <CostChange cost={plan.monthlyCost} />}
    </Card>
  );
}

export function ActionList({ actions }: { actions: Action[] }): VNode {
  return (
    <ol class="actions">
      {actions.map(({ key, risk, summary, host, changes, approval }) => (
        <li key={key} class="row">
          <p>
            <span>
              {summary} {host && !summary.includes(host) && <span class="chip">{host}</span>}{" "}
              {approval === "standing" && <span class="chip">standing approval</span>}
            </span>
            <span class={`badge ${RISK_TONES[risk]}`}>{risk}</span>
          </p>
          {changes.length > 0 && <ul class="diff">{changes.flatMap(changedFields).map(renderChange)}</ul>}
        </li>
      ))}
    </ol>
  );
}

function renderChange({ field, from, to }: Change): VNode {
  const [hasOld, hasNew] = [from !== undefined, to !== undefined];
  const sign = hasOld === hasNew ? "~" : hasNew ? "+" : "−";
  return (
    <li key={field}>
      <span class="muted">
        {sign}&nbsp;{field}
      </span>
      <span>
        {hasOld && <del>{formatValue(from)}</del>}
        {hasOld && hasNew && " → "}
        {hasNew && <ins>{formatValue(to)}</ins>}
      </span>
    </li>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): VNode {
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="row plan-warning">
          <Icon name="warning" />
          <span class="prose">{warning}</span>
        </p>
      ))}
    </>
  );
}

function CostChange({ cost: { before, after, currency } }: { cost: Cost }): VNode {
  const range = ({ least, most }: Cost["before"]): string =>
    [...new Set([least, most])].map((amount) => money(amount, currency)).join(" to ");
  return (
    <p class="row plan-cost">
      <span class="muted">Nodes a month</span>
      <span>
        {range(before)} → <strong>{range(after)}</strong>
      </span>
    </p>
  );
}
