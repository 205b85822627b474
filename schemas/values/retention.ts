/** How far back DynamoDB can restore a table, and so how long the bucket keeps what has been removed from it. */
export const RESTORABLE_DAYS = 35;
