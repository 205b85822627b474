import truncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import type { Terminal } from "./terminal.ts";

/** The foot of a terminal, drawn over and over. */
export interface Region {
  /** A terminal can only redraw what fits on it, so `render` is told how many lines do. Some report no size. */
  draw(render: (height: number) => string[]): void;
  clear(): void;
  /** Leaves what is drawn where it is. */
  done(): void;
}

export function regionOf(terminal: Terminal): Region {
  const update = createLogUpdate(terminal.screen);
  const draw: Region["draw"] = (render) => {
    const { rows, columns } = terminal.screen;
    const lines = render((rows || 24) - 2).map((line) => truncate(line, (columns || 80) - 1));
    update(terminal.paint(lines.join("\n")));
  };
  return { draw, clear: update.clear, done: update.done };
}
