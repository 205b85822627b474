export const RECOVERY_ROUTES = {} as const;
