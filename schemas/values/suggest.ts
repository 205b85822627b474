import { closest, distance } from "fastest-levenshtein";

const LONGEST_WORD = 100;

const fold = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/[_-]/g, "");
const lettersOf = (text: string): string => [...text].sort().join("");

/** The candidate that `word` is most likely a typo of, if any is near enough. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0 || word.length > LONGEST_WORD) return undefined;
  const [written, folded] = [fold(word), candidates.map(fold)];
  const typo = candidates[indexOfTypo(written, folded)];
  if (typo !== undefined) return typo;
  const best = closest(written, folded);
  return distance(written, best) > Math.max(2, word.length / 3) ? undefined : candidates[folded.indexOf(best)];
}

/** The candidate that is at most one typo away. Two swapped letters count as one. */
export function typoFor(word: string, candidates: readonly string[]): string | undefined {
  return word.length > LONGEST_WORD ? undefined : candidates[indexOfTypo(fold(word), candidates.map(fold))];
}

function indexOfTypo(written: string, folded: string[]): number {
  const isOneSlip = (meant: string): boolean => {
    const edits = distance(written, meant);
    return edits === 1 || (edits === 2 && lettersOf(written) === lettersOf(meant));
  };
  return folded.includes(written) ? folded.indexOf(written) : folded.findIndex(isOneSlip);
}

export function suggestOneOf(word: string, candidates: readonly string[]): string {
  const match = nearest(word, candidates);
  return match === undefined ? `Use one of: ${candidates.join(", ")}.` : `Did you mean "${match}"?`;
}
