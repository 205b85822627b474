import * as z from "zod";
import { matching } from "../kinds/fields.ts";
import { closed } from "../values/check.ts";

const PRINT = String.raw`[\w@.-]{1,64} SHA256:[A-Za-z0-9+/]{43}`;

/** A key's type, and its fingerprint as `ssh-keygen -l` shows it. */
const printSchema = matching(
  new RegExp(`^${PRINT}$`),
  "is not a key's type and fingerprint",
  'Write it like "ssh-ed25519 SHA256:...".',
);

export const hostKeyChangeSchema = closed({
  /** As failures name it: the configured address, with the port unless that is 22. */
  host: z.string().min(1).max(300),
  expected: printSchema,
  presented: printSchema,
});
export type HostKeyChange = z.infer<typeof hostKeyChangeSchema>;

// The sentence is written and read in one place, since it is all that a failure carries to the CLI.

export function describeHostKeyChange({ host, expected, presented }: HostKeyChange): string {
  return `${host} does not have the expected SSH host key, ${expected}, but ${presented}.`;
}

export function hostKeyChangeIn(message: string): HostKeyChange | undefined {
  const sentence = new RegExp(`^(\\S+) does not have the expected SSH host key, (${PRINT}), but (${PRINT})\\.`);
  const [, host, expected, presented] = sentence.exec(message) ?? [];
  return host && expected && presented ? { host, expected, presented } : undefined;
}
