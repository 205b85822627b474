export type { SlipwayPolicies } from "./policies.ts";
export type { SlipwayProps, SlipwayUrls } from "./props.ts";
export * from "./resources/kinds.ts";
export type { AddOnProps, ResourceProps, SlipwayService } from "./resources/props.ts";
export { SlipwayResource } from "./resources/resource.ts";
export { Slipway } from "./slipway.ts";
