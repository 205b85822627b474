import type { VNode } from "preact";
import type { OperationSummary, Page } from "../../schemas/api/bodies.ts";
import { describeReason } from "../../schemas/values/words.ts";
import { humanize } from "../format.ts";
import { linkTo } from "../route.ts";
import { useTruncatedList } from "../ui/hooks.tsx";
import { Badge, Button, Time } from "../ui/inline.tsx";
import { Card } from "../ui/layout.tsx";
import { STATE_TONES } from "../vocabulary.ts";

const INITIAL_OPERATIONS = 8;

interface HistoryProps {
  resourceRef: string;
  history: Page<OperationSummary>;
  shownId: string | undefined;
  onOlder(): void;
}

export function History({ resourceRef, history, shownId, onOlder }: HistoryProps): VNode {
  const [shown, showAll] = useTruncatedList(history.items, INITIAL_OPERATIONS);
  const showOlder = history.next && (
    <Button look="more" onClick={onOlder}>
      Show older ones
    </Button>
  );
  return (
    <Card title="History">
      <table class="linked">
        <thead>
          <tr>
            <th scope="col">Operation</th>
            <th scope="col">Outcome</th>
            <th scope="col" class="optional">
              By
            </th>
            <th scope="col" class="end">
              When
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ id, type, isRepair, resource, state, requestedBy, reason, approvedBy, createdAt }) => (
            <tr key={id} aria-current={id === shownId}>
              <th scope="row" class="unbroken">
                <a href={linkTo(resourceRef, { operation: id })} onClick={() => scrollTo(0, 0)}>
                  {humanize(isRepair ? "repair" : type)} <span class="muted">revision {resource.generation}</span>
                </a>
              </th>
              <td>
                <Badge tone={STATE_TONES[state]} label={state} />
              </td>
              <td class="optional prose">
                {requestedBy}
                {reason && <p class="muted small">{describeReason(reason)}</p>}
                {approvedBy && <p class="muted small">approved by {approvedBy}</p>}
              </td>
              <td class="end muted">
                <Time at={createdAt} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {showAll || showOlder}
    </Card>
  );
}
