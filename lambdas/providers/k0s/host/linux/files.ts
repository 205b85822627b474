import { posix } from "node:path";
import { digestOf } from "../../../../engine/ids.ts";
import type { Mark } from "../../../../engine/provider.ts";
import { type Script, sh } from "../../../../vendors/ssh/script.ts";
import type { SeenFile, WantedFile } from "../files.ts";
import type { Content, Job } from "../host.ts";
import { asOwner, FETCH, FILES } from "./layout.ts";
import { READ_VARIABLES, variablesLine } from "./variables.ts";

const noteOn = (path: string): string => `${FILES.placed}/${digestOf(path)}`;

/** Prints a line for each file. One over a megabyte is hashed only if its size or its time has changed. */
export function describeFiles(paths: string[]): Script {
  return sh`
    describe() {
      [ -f "$1" ] || { echo -; return; }
      set -- "$1" "$(stat -c '%s:%Y' "$1")" $(cat "$2" 2>/dev/null || true) - - -
      digest=$4
      if [ "$2" != "$3" ] || [ "$(echo "$2" | cut -d : -f 1)" -lt 1000000 ]; then digest=$(sha256sum <"$1" | cut -c 1-64); fi
      echo "$digest $(if [ "$digest" = "$4" ]; then echo "$5"; else echo -; fi) $(stat -c '%a %U %u %G %g' "$1")"
    }
    set -- ${paths.flatMap((path) => [path.startsWith("/") ? path : `./${path}`, noteOn(path)])}
    while [ $# -gt 0 ]; do describe "$1" "$2"; shift 2; done`;
}

export function readFileLines(output: string): (SeenFile | undefined)[] {
  return output.split("\n").map((line) => {
    const [digest = "", origin = "", mode, ...owners] = line.split(" ");
    return mode === undefined
      ? undefined
      : { digest, origin, mode, users: owners.slice(0, 2), groups: owners.slice(2) };
  });
}

/**
 * Puts one file in place, whole or not at all. A folder gets its mode and owner only if it is made for the file.
 * The draft is always a new file, since the folder's owner could have left a link under its name.
 */
export function place(mark: Mark, file: WantedFile, content: Content | undefined): Job {
  const { mode, folderMode, user, group } = file;
  const path = file.path.startsWith("/") ? file.path : `./${file.path}`;
  const owner = `${user ?? ""}${group ? `:${group}` : ""}`;
  const own = (target: Script): Script => (owner ? sh`chown ${owner} ${target}` : sh`:`);
  if (content === undefined) return { script: sh`${asOwner(mark)}; ${own(sh`${path}`)}; chmod ${mode} ${path}` };

  const { receive, stdin } = receiving(content);
  const script = sh`
    ${asOwner(mark)}
    if [ ! -d ${posix.dirname(path)} ]; then
      (umask 022; mkdir -p ${posix.dirname(path)}); ${own(sh`${posix.dirname(path)}`)}; chmod ${folderMode} ${posix.dirname(path)}
    fi
    [ ! -d ${path} ] || fail "it is a folder"
    draft=${`${path}.slipway-draft`}
    trap 'rm -f "$draft"' EXIT
    rm -f "$draft"
    (umask 077; set -C; ${receive} >"$draft")
    digest=$(sha256sum <"$draft" | cut -c 1-64)
    ${"digest" in content ? sh`[ "$digest" = ${content.digest} ] || fail "it arrived damaged"` : sh`:`}
    ${own(sh`"$draft"`)}; chmod ${mode} "$draft"
    mv -f "$draft" ${path}
    mkdir -p ${FILES.placed}; chmod 700 ${FILES.placed}
    echo "$(stat -c '%s:%Y' ${path}) $digest" ${"url" in content ? digestOf(content.url) : "-"} >${noteOn(file.path)}`;
  return { script, stdin };
}

function receiving(content: Content): { receive: Script; stdin: Job["stdin"] } {
  if (!("url" in content)) return { receive: sh`cat`, stdin: "text" in content ? content.text : content.stream };
  return { receive: sh`${READ_VARIABLES}; ${FETCH}; fetch ${content.url}`, stdin: variablesLine(content.variables) };
}
