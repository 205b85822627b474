import type { Transport } from "../../client/transport.ts";
import { hasStatus, toFailure } from "../errors.ts";
import type { Connected } from "../service/connect.ts";

export type Send = Transport["send"];

/** Sends to the service, and follows it through a restart, which a console outlives. */
export function upstream({ api, reconnect }: Connected): Send {
  let { transport } = api;
  return async (...request) => {
    try {
      return await transport.send(...request);
    } catch (error) {
      const isLockedOut = hasStatus(error, 401);
      if (!isLockedOut && toFailure(error).code !== "ServiceUnreachable") throw error;
      transport = await reconnect();
      // A request that got no answer may have been carried out.
      if (!isLockedOut) throw error;
      return await transport.send(...request);
    }
  };
}
