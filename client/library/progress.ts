import { formatRef } from "../../schemas/kinds/registry.ts";
import type { IoHost, IoMessage } from "../io.ts";
import type { Progress } from "./types.ts";

/** Turns the workflows' messages into events, of which a poll that finds nothing new makes none. */
export function eventHost(emit: (event: Progress) => void): IoHost {
  const latest = new Map<string, string>();
  return {
    // A program has agreed to the plan by calling, and to destruction only by saying so.
    requestResponse: async ({ type }) => type !== "approveDestructive",
    notify(message) {
      for (const event of eventsOf(message)) {
        const id = "operation" in event ? event.operation.id : "rollout" in event ? event.rollout.id : undefined;
        const text = id && JSON.stringify(event);
        if (id && latest.get(id) === text) continue;
        if (id && text) latest.set(id, text);
        emit(event);
      }
    },
  };
}

const warning = (message: string): Progress => ({ type: "warning", message });

function eventsOf(message: IoMessage): Progress[] {
  switch (message.type) {
    case "progress":
      return message.operation
        ? [{ type: "operation", ref: formatRef(message.ref), operation: message.operation }]
        : [];
    case "previewed":
      return [{ type: "planned", results: message.results }];
    case "uploading":
      return [{ type: "uploading", path: message.upload.path, size: message.upload.size }];
    case "rolloutSubmitted":
    case "rolloutProgress":
      return [{ type: "rollout", rollout: message.rollout }];
    case "warning":
      return [warning(message.text)];
    case "skipped":
      return message.skipped.map((each) => warning(`${formatRef(each.resource)} is left out. ${each.message}`));
    case "notPruned":
      return [warning(`In set ${message.set}, but not among the resources: ${message.refs.join(", ")}.`)];
    case "approverNeeded":
      return [warning(`You may not approve ${message.ref ? formatRef(message.ref) : "the rollout"}, so it waits.`)];
    default:
      return [];
  }
}
