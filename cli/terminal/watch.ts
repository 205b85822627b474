import { type InterruptMessage, interruptible, stillBusy } from "../../client/interruption.ts";
import { type Sighting, watch } from "../../client/watch.ts";
import type { ResourceSummary } from "../../schemas/api/bodies.ts";
import { formatRef } from "../../schemas/kinds/registry.ts";
import { refOf } from "../../schemas/kinds/resource.ts";
import { renderChangeLine, renderLiveFleet } from "../render/fleet.ts";
import { printable, yellow } from "../render/text.ts";
import type { Connected } from "../service/connect.ts";
import { Region } from "./region.ts";
import type { Terminal } from "./terminal.ts";

interface Display {
  show(sighting: Sighting): void;
  close?(): void;
}

/** Shows resources as they change, until Ctrl-C or until no one reads the output any more. */
export async function showChanges(connected: Connected, read: () => Promise<ResourceSummary[]>): Promise<void> {
  const { api, terminal } = connected;
  const display = terminal.format === "text" && terminal.canRedraw ? liveTable(terminal) : eventLog(terminal);
  let busy: string[] = [];
  const interruptMessage = (): InterruptMessage => stillBusy(busy);
  try {
    await interruptible(async (signal) => {
      for await (const sighting of watch(api, read, signal)) {
        if (signal.aborted || terminal.hasReaderLeft) return;
        busy = sighting.resources.filter(({ status }) => status.isBusy).map((each) => formatRef(refOf(each)));
        display.show(sighting);
      }
    }, interruptMessage);
  } finally {
    display.close?.();
  }
}

function liveTable(terminal: Terminal): Display {
  const region = new Region(terminal);
  return {
    show: ({ resources, trouble }) =>
      region.draw((height) => {
        const warning = trouble ? [renderTrouble(trouble)] : [];
        return [...renderLiveFleet(resources, Date.now(), height - warning.length), ...warning];
      }),
    close: () => region.close(),
  };
}

function eventLog(terminal: Terminal): Display {
  const lastLines = new Map<string, string>();
  let lastTrouble: string | undefined;
  return {
    show({ events, trouble }) {
      if (trouble && !lastTrouble) terminal.warn(renderTrouble(trouble));
      lastTrouble = trouble;
      for (const event of events) {
        terminal.event(event);
        // Not every change shows in a line.
        const line = renderChangeLine(event);
        const { uid } = event.resource.metadata;
        if (terminal.format === "text" && lastLines.get(uid) !== line) terminal.say(`${timestamp()}  ${line}`);
        lastLines.set(uid, line);
      }
    },
  };
}

function renderTrouble(message: string): string {
  return yellow(`${printable(message)} Trying again.`);
}

function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+/, "");
}
