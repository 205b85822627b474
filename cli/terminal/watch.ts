import { interruptible, stillBusy } from "../../client/interruption.ts";
import { refString } from "../../client/refs.ts";
import { type WatchUpdate, watch } from "../../client/watch.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { renderChangeLine, renderLiveFleet } from "../render/fleet.ts";
import { printable, time, yellow } from "../render/text.ts";
import type { Connected } from "../service/connect.ts";
import type { Region } from "./region.ts";
import type { Terminal } from "./terminal.ts";

interface Display {
  show(update: WatchUpdate): void;
  close?(): void;
}

/** Shows resources as they change, until Ctrl-C or until no one reads the output any more. */
export async function showChanges(connected: Connected, read: () => Promise<ResourceSummary[]>): Promise<void> {
  const { api, terminal } = connected;
  const isLive = terminal.format === "text" && terminal.canRedraw;
  const display = isLive ? liveTable((await import("./region.ts")).regionOf(terminal)) : eventLog(terminal);
  let busy: string[] = [];
  async function show(signal: AbortSignal): Promise<void> {
    for await (const update of watch(api, read, signal)) {
      if (signal.aborted || terminal.hasReaderLeft) return;
      busy = update.resources.filter(({ status }) => status.isBusy).map(refString);
      display.show(update);
    }
  }
  await interruptible(connected, show, () => stillBusy(busy)).finally(display.close);
}

function liveTable(region: Region): Display {
  return {
    show: ({ resources, error }) =>
      region.draw((height) => {
        const warning = error ? [renderRetry(error)] : [];
        return [...renderLiveFleet(resources, Date.now(), height - warning.length), ...warning];
      }),
    close: region.done,
  };
}

function eventLog(terminal: Terminal): Display {
  const lastLines = new Map<string, string>();
  let lastError: string | undefined;
  return {
    show({ events, error }) {
      if (error && !lastError) terminal.warn(renderRetry(error));
      lastError = error;
      const now = time(new Date().toISOString());
      for (const event of events) {
        terminal.event(event);
        // Not every change shows in a line.
        const line = renderChangeLine(event);
        const { uid } = event.resource.metadata;
        if (terminal.format === "text" && lastLines.get(uid) !== line) terminal.say(`${now}  ${line}`);
        lastLines.set(uid, line);
      }
    },
  };
}

function renderRetry(message: string): string {
  return yellow(`${printable(message)} Trying again.`);
}
