import { overlap } from "../../../schemas/values/ranges.ts";

/** The first /20 of 10.16.0.0/12 that overlaps none of these. */
export function firstFreeRange(taken: string[]): string | undefined {
  const ranges = Array.from({ length: 256 }, (_, index) => `10.${16 + (index >> 4)}.${(index % 16) * 16}.0/20`);
  return ranges.find((range) => !taken.some((other) => overlap(range, other)));
}
