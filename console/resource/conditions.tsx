import type { VNode } from "preact";
import type { ResourceView } from "../../schemas/api/bodies.ts";
import type { Condition } from "../../schemas/api/conditions.ts";
import { Badge, Time } from "../ui/inline.tsx";
import { Card } from "../ui/layout.tsx";
import type { Tone } from "../vocabulary.ts";

const TONES: Record<Condition["status"], Tone> = { True: "good", False: "bad", Unknown: "quiet" };

export function Conditions({ resource: { status } }: { resource: ResourceView }): VNode | null {
  if (status.conditions === undefined) return null;
  return (
    <Card title="Conditions">
      <div class="scrolling">
        <table>
          <thead>
            <tr>
              {["Condition", "Status", "Message", "Since"].map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {status.conditions.map(({ type, status, message, since }) => (
              <tr key={type}>
                <th scope="row">{type}</th>
                <td>
                  <Badge tone={TONES[status]} label={status} />
                </td>
                <td class="prose">{message}</td>
                <td>
                  <Time at={since} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
