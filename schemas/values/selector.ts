type Labels = Record<string, string>;

export interface Selector {
  text: string;
  matches(labels: Labels): boolean;
}

/** The value is undefined if the resource lacks the label. */
type Test = (value: string | undefined) => boolean;

const KEY = String.raw`\s*(?<key>\w[\w./-]*)`;
const VALUE = String.raw`[\w./-]*`;
const ITEM = String.raw`\s*(?:[\w./-]+\s*)?`;

const FORMS: [pattern: string, test: (operator: string, operand: string) => Test][] = [
  [`(?<operator>!?)${KEY}`, (operator) => (value) => (value === undefined) === (operator === "!")],
  [
    String.raw`${KEY}\s*(?<operator>==?|!=)\s*(?<operand>${VALUE})`,
    (operator, operand) => (value) => (value === operand) !== (operator === "!="),
  ],
  [
    String.raw`${KEY}\s+(?<operator>in|notin)\s*\((?<operand>${ITEM}(?:,${ITEM})*)\)`,
    (operator, operand) => (value) => operand.split(",").some((each) => each.trim() === value) === (operator === "in"),
  ],
  [
    String.raw`${KEY}\s*(?<operator>[<>])\s*(?<operand>\d+)`,
    (operator, operand) => (value) =>
      /^\d+$/.test(value ?? "") && Math.sign(Number(value) - Number(operand)) === (operator === ">" ? 1 : -1),
  ],
];

/** Reads a label selector in Kubernetes' syntax. Gives nothing if it is malformed, or empty. */
export function parseSelector(text: string): Selector | undefined {
  const requirements = text.split(/,(?![^(]*\))/).map((part) => parseRequirement(part.trim()));
  if (!requirements.every((requirement) => requirement !== undefined)) return undefined;
  return { text, matches: (labels) => requirements.every((isMetBy) => isMetBy(labels)) };
}

function parseRequirement(text: string): Selector["matches"] | undefined {
  const spaced = text.replace(/\s+/g, " ");
  for (const [pattern, testOf] of FORMS) {
    const { key, operator = "", operand = "" } = new RegExp(`^${pattern}$`).exec(spaced)?.groups ?? {};
    if (key === undefined) continue;
    // `env!=$UNSET` would match the whole fleet.
    if (["!=", "notin"].includes(operator) && operand.split(",").some((each) => each.trim() === "")) return undefined;
    const test = testOf(operator, operand);
    return (labels) => test(Object.hasOwn(labels, key) ? labels[key] : undefined);
  }
  return undefined;
}
