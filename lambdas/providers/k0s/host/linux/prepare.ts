import { posix } from "node:path";
import { randomId } from "../../../../engine/ids.ts";
import type { Mark } from "../../../../engine/provider.ts";
import { type Script, sh } from "../../../../vendors/ssh/script.ts";
import { type HostRecord, markText } from "../../memo.ts";
import { checksumsOf } from "../../releases.ts";
import type { Delivery, Job } from "../host.ts";
import {
  asLines,
  FETCH,
  FILES,
  HAS_SERVICE,
  HELPERS,
  LOCK,
  recordChecksums,
  serviceControl,
  stagedBinary,
} from "./layout.ts";
import { READ_VARIABLES, variablesLine } from "./variables.ts";

export function prepare(host: HostRecord, mark: Mark, delivery: Delivery | undefined): Job {
  const script = sh`
    ${takeOwnership(host, markText(mark))}
    ${delivery ? placeBinary(host, delivery) : useExisting(host)}`;
  const content = delivery?.content;
  return { script, stdin: content && ("stream" in content ? content.stream : variablesLine(content.variables)) };
}

/** Checked again under the lock, since two clusters may have planned for the same host. */
function takeOwnership({ paths }: HostRecord, mark: string): Script {
  return sh`
    ${LOCK}
    ${HELPERS}
    ${HAS_SERVICE}
    for file in ${[paths.binary, paths.config, paths.token]}; do [ ! -d "$file" ] || fail "$file is a folder, not a file"; done
    if [ -s ${FILES.owner} ]; then
      [ "$(cat ${FILES.owner})" = ${mark} ] || fail "the host belongs to another cluster"
    else
      ! has_service || fail "k0s has been installed here meanwhile"
      (umask 022; mkdir -p ${FILES.folder})
      echo ${randomId()} >${FILES.identity}
      echo ${mark} >${FILES.owner}
    fi`;
}

/** Linked, not copied, so that it is upgraded with the host's own package. */
function useExisting({ paths }: HostRecord): Script {
  return sh`
    if [ ! -x ${paths.binary} ]; then
      found=$(command -v k0s) || fail "there is no k0s on the PATH"
      mkdir -p ${posix.dirname(paths.binary)}; ln -s "$found" ${paths.binary}
    fi
    printf '%s\n' existing ${paths.binary} >${FILES.binary}`;
}

function placeBinary(host: HostRecord, { content, version, stages }: Delivery): Script {
  const { paths } = host;
  return sh`
    draft=${`${paths.binary}.slipway-draft`}
    trap 'rm -f "$draft"' EXIT
    mkdir -p ${posix.dirname(paths.binary)}
    ${transfer(content)}
    actual=$(sha256sum <"$draft" | cut -d ' ' -f 1)
    [ "$actual" = "$expected" ] || fail "its checksum is $actual, not $expected"
    chmod 755 "$draft"
    found=$("$draft" version)
    ${version === undefined ? sh`:` : sh`[ "$found" = ${version} ] || fail "it is version $found, not "${version}`}
    mv -f "$draft" ${stages ? stagedBinary(host) : paths.binary}
    printf '%s\n' "$actual" ${paths.binary} >${stages ? `${FILES.binary}-next` : FILES.binary}`;
}

/** Brings the binary to "$draft", and its checksum to "$expected". */
function transfer(content: Delivery["content"]): Script {
  if ("stream" in content) return sh`expected=${content.digest}; cat >"$draft"`;
  const { url, digest } = content;
  const sums = checksumsOf(url);
  const lookUp = sh`
    sums=$(fetch ${sums.url}) || fail "there is no checksum at "${sums.url}
    expected=$(echo "$sums" | name=${sums.name} awk '$2 == ENVIRON["name"] || $2 == "*" ENVIRON["name"] { print $1 }')
    [ -n "$expected" ] || fail "there is no checksum for "${sums.name}`;
  return sh`
    ${READ_VARIABLES}
    ${FETCH}
    ${digest === undefined ? lookUp : sh`expected=${digest}`}
    fetch ${url} >"$draft" || fail "could not download "${url}`;
}

/** Writes Slipway's own state files, the mark last, and touches nothing of k0s's. */
export function adopt(host: HostRecord, mark: Mark, seen: string, installed: string | undefined): Job {
  const { binary } = host.paths;
  const notes = sh`
    read -r settings; save ${FILES.installed} "$settings"
    printf '%s\n' "$(sha256sum <${binary} | cut -c 1-64)" ${binary} >${FILES.binary}
    echo ${randomId()} >${FILES.identity}
    ${serviceControl(host)}
    ${recordChecksums(host)}`;
  const script = sh`
    ${LOCK}
    ${HELPERS}
    owner=$(cat ${FILES.owner} 2>/dev/null || true)
    [ "$owner" != ${markText(mark)} ] || exit 0
    [ "$owner" = ${seen} ] || fail "its ownership mark has changed meanwhile"
    ${installed ? notes : sh`:`}
    echo ${markText(mark)} >${FILES.owner}`;
  return { script, stdin: installed && asLines(installed) };
}
