/** The item that says where the data was last served from. A table that is given to a stack without it is paused. */
export const HOME_KEY = { pk: "service", sk: "home" } as const;
