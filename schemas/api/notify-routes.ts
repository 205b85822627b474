export const NOTIFY_ROUTES = {} as const;
