import type { SendCall } from "../vendors/machines/calls.ts";

export const callOnLambda = (): SendCall => () => Promise.reject(new Error("Not written yet."));
