import * as z from "zod";

/** Why a change was asked for. It is kept with the operation, and is no part of what is asked for. */
export const reasonSchema = z.object({
  message: z.string().optional(),
  /** The hash of the git commit that the change came from. */
  commit: z.string().optional(),
  /** The checkout differed from that commit. */
  isDirty: z.boolean().optional(),
});
export type Reason = z.infer<typeof reasonSchema>;

/** The message is percent-encoded UTF-8. The commit is a hash, with `DIRTY` after it if the checkout differed. */
export const REASON_HEADERS = { message: "slipway-message", commit: "slipway-commit" } as const;
export const DIRTY = "-dirty";
export const COMMIT_HASH = /^[0-9a-f]{7,64}$/;
