#!/bin/sh
# /etc/addresses has a line "DEVICE ADDRESS [FLAG]" for each. The first has the default route.
read -r default_device source _ <"$HOST_ROOT/etc/addresses"
case $* in
  "-o addr show scope global" | "-o -4 addr show scope global")
    while read -r device address flag; do
      case $address in *:*) entry="inet6 $address/64" ;; *) entry="inet $address/24 brd ${address%.*}.255" ;; esac
      printf '2: %s    %s scope global %s\\       valid_lft forever preferred_lft forever\n' "$device" "$entry" "$flag"
    done <"$HOST_ROOT/etc/addresses"
    ;;
  "-4 route" | "-4 route show" | "-4 route show default") echo "default via ${source%.*}.1 dev $default_device " ;;
  "route get "*)
    while read -r device address _; do
      [ "${address%[.:]*}" != "${3%[.:]*}" ] || default_device=$device source=$address
    done <"$HOST_ROOT/etc/addresses"
    echo "$3 dev $default_device src $source uid 0"
    ;;
  *) echo "ip: \"$*\" is not simulated" >&2 && exit 1 ;;
esac
