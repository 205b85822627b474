import type { Handlers } from "../request.ts";

export const notifyHandlers = {} satisfies Partial<Handlers>;
