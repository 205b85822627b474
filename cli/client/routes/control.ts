import { type Operation, operationSchema } from "../../../schemas/api/bodies.ts";
import { type CancelRequest, MOST_SWEPT, type PauseRequest } from "../../../schemas/api/control.ts";
import type { Ref } from "../../../schemas/kinds/registry.ts";
import { pathOf, type Requests } from "./requests.ts";

/** Stopping work, and having it done now. */
export class Control {
  constructor(private readonly requests: Requests) {}

  /** Without `ref`, the whole service. */
  async pause(ref: Ref | undefined, body: PauseRequest): Promise<void> {
    await this.requests.send("PUT", pausePath(ref), { body });
  }

  async resume(ref: Ref | undefined): Promise<void> {
    await this.requests.send("DELETE", pausePath(ref));
  }

  async sweep(refs: string[]): Promise<void> {
    for (let start = 0; start < refs.length; start += MOST_SWEPT) {
      await this.requests.send("POST", "/v1/sweeps", { body: { resources: refs.slice(start, start + MOST_SWEPT) } });
    }
  }

  cancel(ref: Ref, body: CancelRequest): Promise<Operation> {
    return this.requests.call(operationSchema, "POST", pathOf("cancellations", ref), { body });
  }
}

function pausePath(ref: Ref | undefined): string {
  return ref ? pathOf("pauses", ref) : "/v1/pauses/all";
}
