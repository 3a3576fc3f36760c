#!/usr/bin/env bash
# Speaks the driver's protocol without measuring, and logs each command to $FAKE_LOG.
# An arm's env sets ARM, its RATE, and a FAULT that strikes while the file $FAKE_LOG.faulty exists.
[[ $1 == --steer=* ]] || exec "$REAL_DRIVER" "$@"
[[ $1 =~ \"folder\":\"([^\"]*)\".*\"seed\":([0-9]+) ]] || exit 2
db=${BASH_REMATCH[1]} seed=${BASH_REMATCH[2]}
[[ -e $FAKE_LOG.faulty ]] || FAULT=

log() { echo "${ARM:-load} $1 ${2:--} $$ $seed" >>"$FAKE_LOG"; }

# The states of the other arms' processes, once a signal that is on its way has arrived.
others() {
  local pid state states=
  while read -r pid; do
    [[ $pid != "$$" && -e /proc/$pid ]] || continue
    for _ in {1..200}; do
      read -r _ _ state _ <"/proc/$pid/stat"
      [[ $state == T ]] && break
      sleep 0.01
    done
    states+=$state
  done <"$FAKE_LOG.pids"
  echo "$states"
}

log start
echo $$ >>"$FAKE_LOG.pids"
printf reader >/proc/$$/comm
# A database holds the ids of the processes that wrote it.
[[ -e $db/writers ]] && log tree "$(paste -sd, "$db/writers")"
echo $$ >>"$db/writers"
echo "{\"type\":\"hello\",\"protocol\":$([[ $FAULT == protocol ]] && echo 99 || echo 3),\"pid\":$$}"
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
      if [[ $FAULT == look ]]; then
        log others "$(others)"
        log cpus "$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/$$/status)"
      fi
      if [[ $argument != 0 ]] && ((--slices > 0)); then echo '{"type":"paused"}'; else echo '{"type":"done"}'; fi
      ;;
    finish)
      echo "{\"type\":\"result\",\"ops\":1,\"seconds\":1,\"ops_per_sec\":${RATE:-100}.$((RANDOM % 10))}"
      [[ $FAULT == linger ]] && read -r
      exit 0
      ;;
  esac
done
