import { section, sh } from "../../../../vendors/ssh/script.ts";
import type { Job } from "../host.ts";
import { DATAGRAMS, formatPort, type Port } from "../probe.ts";

const SECONDS = 5;
const AT_ONCE = 64;

/** A host with neither bash nor nc cannot tell. */
export function probe(targets: Port[]): Job {
  const script = sh`
    tcp() {
      if command -v bash >/dev/null; then timeout ${SECONDS} bash -c ': </dev/tcp/$1/$2' bash "$1" "$2"
      else timeout ${SECONDS} nc -z -v "$1" "$2"; fi
    }
    udp() {
      if command -v bash >/dev/null; then bash -c 'for _ in $(seq $3); do echo >/dev/udp/$1/$2; done' bash "$1" "$2" ${DATAGRAMS}
      else command -v nc && for _ in $(seq ${DATAGRAMS}); do echo | timeout 1 nc -u "$1" "$2" & done && wait; fi
    }
    verdict() {
      words=$("$@" 2>&1 </dev/null) && status=0 || status=$?
      case "$1 $status $words" in
        "udp 0 "*) echo sent ;;
        "tcp 0 "*) echo open ;;
        *refused*) echo refused ;;
        "tcp 124 "* | "tcp 143 "* | *"No route"* | *nreachable* | *"not known"* | *"Permission denied"*) echo lost ;;
        *) echo unknown ;;
      esac
    }
    export LC_ALL=C
    set -f
    ${section("ports")}
    count=0
    targets=$(cat)
    printf '%s\n' "$targets" | { while read -r target && [ -n "$target" ]; do
      echo "$target $(verdict $target)" &
      [ $((count += 1)) -lt ${AT_ONCE} ] || { wait; count=0; }
    done; wait; }
    ${section("sources")}
    for address in $(printf '%s\n' "$targets" | cut -d ' ' -f 2 | sort -u); do
      set -- $(ip route get "$address" 2>/dev/null || true)
      while [ $# -gt 1 ]; do [ "$1" != src ] || echo "$address $2"; shift; done
    done
    ${section("datagrams")}
    cat /proc/net/snmp /proc/net/snmp6 2>/dev/null | awk '
      $1 == "Udp:" { sum += $2 + $3 + $4 } /^Udp6(InDatagrams|NoPorts|InErrors)/ { sum += $2 } END { if (NR) printf "%.0f", sum }'`;
  // The targets of 1,000 hosts would not fit on a command line.
  return { script, stdin: targets.map(formatPort).join("\n") };
}
