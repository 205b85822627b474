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

/**
 * Stands between `timeout` and the script, whose children hold the lock and the output too. BusyBox's `timeout` signals
 * only the process that it started, and none kills a child that ignores the signal. A job in the background gets no
 * input unless that comes by another descriptor.
 */
const GUARD = sh`
  trap 'trap "" TERM; kill -TERM -$!; sleep 2; kill -KILL -$!; exit ${TIMED_OUT}' TERM;
  exec 3<&0;
  setsid sh -c "$1" <&3 3<&- &
  wait $!`;

/** Elevation is decided on the host, which saves a round trip. Many logins lack the sbin folders in their PATH. */
export function commandLine(script: Script, seconds: number, asLogin = false): string {
  const whole = sh`
    set -eu
    PATH=$PATH:/usr/sbin:/sbin
    ${section("output")}
    ${script}`;
  const launcher = sh`
    IFS=$(printf "\n."); guard=$1; shift;
    set -- timeout ${seconds} sh -c "$guard" sh "$*";
    if ${asLogin ? sh`true` : sh`[ "$(id -u)" = 0 ]`}; then exec "$@"; fi;
    if command -v doas >/dev/null && ! sudo -n true 2>/dev/null; then exec doas -n "$@"; fi;
    exec sudo -n "$@"`;
  // csh takes no line break in quotes, so each line is a word, and "$*" joins them again.
  const words = [oneLine(launcher), "sh", oneLine(GUARD), ...whole.text.split("\n")];
  // A host may turn out to be Windows, whose cmd knows no single quotes, but stops at a line break.
  return `exec \\\nsh -c ${words.map(quoteForAnyShell).join(" ")}`;
}

function oneLine({ text }: Script): string {
  return text.replaceAll("\n", " ");
}

/** sshd hands a command to the login shell. Even in single quotes, fish acts on a backslash, and csh on "!". */
function quoteForAnyShell(word: string): string {
  return `'${word.replace(/['\\!]/g, "'\\$&'")}'`;
}
