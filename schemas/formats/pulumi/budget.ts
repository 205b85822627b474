import { LIMITS } from "../../api/limits.ts";
import { SPLIT_THE_FILE } from "../source.ts";
import type { Node, Origin } from "../tree.ts";
import { Untranslatable } from "./values.ts";

/** What a value counts for besides its text. */
export const VALUE_BYTES = 12;
const DEEPEST = 4 * LIMITS.nestingDepth;

/** References and functions can blow a program up as aliases can a file, so they have the same limit. */
export class Budget {
  private bytes = 0;
  private depth = 0;
  private overrun: Untranslatable | undefined;

  spend(bytes: number, origin: Origin): void {
    this.bytes += bytes;
    if (this.bytes <= LIMITS.fileBytes) return;
    this.overrun ??= new Untranslatable(origin, "makes the program too large once it is evaluated", SPLIT_THE_FILE);
    throw this.overrun;
  }

  spendOn(value: Node, origin: Origin): void {
    this.spend(VALUE_BYTES + (value.type === "scalar" ? value.text.length : 0), origin);
    if (value.type === "scalar") return;
    this.descend(origin, () => {
      for (const [key, child] of value.type === "map" ? value.entries : value.items.entries()) {
        if (typeof key === "string") this.spend(key.length, origin);
        this.spendOn(child, origin);
      }
    });
  }

  descend<T>(origin: Origin, work: () => T): T {
    if (this.depth >= DEEPEST) {
      throw new Untranslatable(origin, `is more than ${DEEPEST} references and levels deep`, "Flatten it.");
    }
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }
}
