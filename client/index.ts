export { define } from "./define.ts";
export type * from "./kinds.ts";
