# Chooses the command.

if [ "$*" = version ]; then
  echo "$version"
  exit
fi

load_settings
case " $* " in *" --help "*) take_time help ;; *) take_time "${1:-}" ;; esac
case "${1:-} ${2:-}" in
  "config validate") shift 2 && config_validate "$@" ;;
  "install controller" | "install worker") shift && install_service "$@" ;;
  "token create") shift 2 && token_create "$@" ;;
  "token invalidate") shift 2 && token_invalidate "$@" ;;
  "kubeconfig admin") shift 2 && kubeconfig_admin "$@" ;;
  "etcd member-list") shift 2 && etcd_member_list "$@" ;;
  "etcd leave") shift 2 && etcd_leave "$@" ;;
  "controller "* | "worker "*) run_service "$@" ;;
  "kubectl "* | "kc "*) shift && run_kubectl "$@" ;;
  "sysinfo "*) shift && show_sysinfo "$@" ;;
  "status "*) shift && show_status "$@" ;;
  "reset "*) shift && reset_host "$@" ;;
  "backup "*) shift && back_up "$@" ;;
  "restore "*) shift && restore_backup "$@" ;;
  # Not a command of k0s: it is how a loopback host ends the service.
  "end-service ") end_service ;;
  *) not_simulated "\"k0s $*\"" ;;
esac
