#!/bin/sh
# nc -z -v ADDRESS PORT and nc -u ADDRESS PORT, with no traffic.
# A port is open unless /etc/firewall has "ADDRESS PORT drop" or "... reject", where either may be a pattern.
[ "$1" != -u ] || set -- -u "$@"
verdict=
[ ! -e "$HOST_ROOT/etc/firewall" ] || while read -r address port action; do
  case "$3 $4" in $address" "$port) verdict=$action ;; esac
done <"$HOST_ROOT/etc/firewall"
case "$1 $verdict" in
  "-u ") echo "Udp: 0 1 0" 2>/dev/null >>"$HOST_ROOT/../../$3/fs/proc/net/snmp" ;;
  "-z drop") exit 124 ;;
  "-z reject") echo "nc: connect to $3 port $4 (tcp) failed: Connection refused" >&2 && exit 1 ;;
esac
