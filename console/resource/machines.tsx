import type { VNode } from "preact";
import type { ConsoleResource } from "../../schemas/api/console.ts";
import { Card, useShortened } from "../ui/layout.tsx";
import { Nothing } from "../ui/marks.tsx";

const ROWS_AT_FIRST = 12;

export function Machines({ resource: { inventory } }: { resource: ConsoleResource }): VNode | null {
  const [shown, showAll] = useShortened(inventory?.rows ?? [], ROWS_AT_FIRST);
  if (inventory === undefined || shown.length === 0) return null;
  return (
    <Card title={inventory.title}>
      <div class="scrolling">
        <table>
          <thead>
            <tr>
              {inventory.columns.map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(([name, ...cells], row) => (
              <tr key={row}>
                <th scope="row">{name}</th>
                {cells.map((cell, column) => (
                  <td key={column}>{cell ?? <Nothing />}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {showAll}
    </Card>
  );
}
