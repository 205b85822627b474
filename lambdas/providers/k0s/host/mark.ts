import type { Mark } from "../../../engine/provider.ts";

export const markText = ({ serviceId, resourceId }: Mark): string => `slipway:${serviceId}:${resourceId}`;
