import { type Script, section, sh, TIMED_OUT } from "./script.ts";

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
