export const DEFAULT_NAME = "k0s-cluster";

const LONGEST = 63;

/** Makes a resource name of any cluster name: `My_Lab` becomes `my-lab`. */
export function toDnsLabel(name: string): string {
  const folded = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const label = trimHyphens(folded.replace(/[^a-z0-9-]+/g, "-"));
  const losesLetters = label === "" || label.length > LONGEST || /[^\P{L}a-z]/u.test(folded);
  if (!losesLetters) return label;
  // Otherwise all names in another script would become one, and their clusters be taken for each other.
  const suffix = `-${fingerprint(name)}`;
  return trimHyphens(label.slice(0, LONGEST - suffix.length) || DEFAULT_NAME) + suffix;
}

function trimHyphens(text: string): string {
  return /[^-](.*[^-])?/.exec(text)?.[0] ?? "";
}

/** Stored resources are named by it, so it must never change. */
function fingerprint(text: string): string {
  const hash = [...text].reduce((sum, character) => (sum * 31 + (character.codePointAt(0) ?? 0)) % 36 ** 6, 0);
  return hash.toString(36);
}
