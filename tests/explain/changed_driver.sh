#!/bin/sh
# The built driver as a later release, which compresses nothing and has two other new defaults.
defaults=
case "$*" in
*--steer=*)
  for flag in compression=kNoCompression max_open_files=500 stats_dump_period_sec=77; do
    case "$*" in *"--${flag%=*}="*) ;; *) defaults="$defaults --$flag" ;; esac
  done
  ;;
esac
# shellcheck disable=SC2086
exec "$REAL_DRIVER" "$@" $defaults
