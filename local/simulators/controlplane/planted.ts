import { type Fields, isFields } from "./wire.ts";

// A planted field is one that a newer server would know. It is taken out before validation, and put back after it.

/** A position in a list stands for every item of that list. */
export function withoutPlanted(node: unknown, [step = "", ...rest]: string[]): unknown {
  if (Array.isArray(node)) return node.map((item) => withoutPlanted(item, rest));
  if (!isFields(node) || !(step in node)) return node;
  const { [step]: value, ...others } = node;
  return rest.length === 0 ? others : { ...others, [step]: withoutPlanted(value, rest) };
}

export function restorePlanted(valid: unknown, sent: unknown, [step = "", ...rest]: string[]): void {
  if (Array.isArray(valid) && Array.isArray(sent)) {
    valid.forEach((item, index) => {
      // Validation sorts some lists of named items.
      const namesake = item?.name && sent.find((other) => other?.name === item.name);
      restorePlanted(item, namesake || sent[index], rest);
    });
  } else if (isFields(valid) && isFields(sent) && step in sent) {
    if (rest.length === 0) valid[step] = sent[step];
    else restorePlanted(valid[step], sent[step], rest);
  }
}

/** Sets a value, and makes the objects on the way to it. */
export function setAt(node: Fields, [step = "", ...rest]: string[], value: unknown): void {
  node[step] = rest.length === 0 ? value : (node[step] ?? {});
  if (rest.length > 0) setAt(node[step] as Fields, rest, value);
}
