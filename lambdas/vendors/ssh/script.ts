/** Shell source. It can only be made by `sh`, so text from a spec never becomes a command. */
export class Script {
  private constructor(readonly text: string) {}

  static of(literals: readonly string[], values: Part[]): Script {
    const render = (part: Part): string => {
      if (part instanceof Script) return part.text;
      return Array.isArray(part) ? part.map(quote).join(" ") : quote(String(part));
    };
    return new Script(fillIn(literals, values.map(render)));
  }
}

type Part = string | number | string[] | Script;

/** Text becomes one quoted word, a list several, and another script stays as it is. */
export function sh(literals: TemplateStringsArray, ...values: Part[]): Script {
  return Script.of(literals.raw, values);
}

/** Joins a template's parts, without its indentation. */
export function fillIn(literals: readonly string[], values: string[]): string {
  return literals
    .map((literal, index) => literal.replace(/\n\s+/g, "\n") + (values[index] ?? ""))
    .join("")
    .trim();
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The exit status of a script that has passed its deadline. */
export const TIMED_OUT = 124;

export const SECTION = "@@slipway ";

/** Starts a named part of a script's output, so that one round trip can answer many questions. */
export function section(name: string): Script {
  return sh`printf '\n%s\n' ${SECTION + name}`;
}

/** Whatever a login shell prints before the first section is passed over. */
export function readSections(output: string): Map<string, string> {
  const parts = output.split(`\n${SECTION}`).slice(1);
  return new Map(
    parts.map((part) => [part.split("\n", 1).join(), part.slice(part.indexOf("\n") + 1 || part.length).trim()]),
  );
}
