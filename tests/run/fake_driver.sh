#!/usr/bin/env bash
# Speaks the driver's protocol without measuring, and logs each command to $FAKE_LOG.
# An arm's env sets ARM, its RATE, and a FAULT that strikes while the file $FAKE_LOG.faulty exists.
[[ $1 == --steer ]] || exec "$REAL_DRIVER" "$@"
for flag; do
  [[ $flag == --seed=* ]] && seed=${flag#*=}
  [[ $flag == --db=* ]] && db=${flag#*=}
done
[[ -e $FAKE_LOG.faulty ]] || FAULT=

log() { echo "${ARM:-load} $1 ${2:--} $$ $seed" >>"$FAKE_LOG"; }
log start
# A database holds the ids of the processes that wrote it.
[[ -e $db/writers ]] && log tree "$(paste -sd, "$db/writers")"
echo $$ >>"$db/writers"
echo "{\"type\":\"hello\",\"protocol\":$([[ $FAULT == protocol ]] && echo 99 || echo 2),\"pid\":$$}"
slices=3
while read -r verb argument; do
  log "$verb" "$argument"
  case $verb in
    open) echo '{"type":"opened"}' ;;
    warm) echo '{"type":"context","release":"0.0.0"}' ;;
    run)
      [[ $FAULT == crash ]] && kill -SEGV $$
      [[ $FAULT == hang ]] && read -r
      [[ $FAULT == babble ]] && echo '{"type":"result"}'
      if [[ $argument != 0 ]] && ((--slices > 0)); then echo '{"type":"paused"}'; else echo '{"type":"done"}'; fi
      ;;
    finish)
      echo "{\"type\":\"result\",\"ops\":1,\"seconds\":1,\"ops_per_sec\":${RATE:-100}.$((RANDOM % 10))}"
      exit
      ;;
  esac
done
