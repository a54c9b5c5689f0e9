# shellcheck shell=sh
# A launcher: a long-lived shell that reads these functions, and then one job at a time, from its
# standard input. It lives outside the engine's process group, and so outlasts a killed engine just
# long enough to kill the job. Its names have a prefix because jobs inherit its variables.
#
# Its folder holds five FIFOs:
#   events    "exit STATUS", or "left STATUS" if the job's group lives on; ctx's calls (descriptor 3)
#   lifeline  held open by the engine: a line stops the job, and end of file kills it (descriptor 4)
#   out, err  the job's output (descriptors 5 and 6)
#   fork      the exit status of a forked job; or, if the job is a fork server, its requests

orrery_open() {
  orrery_folder=$1 orrery_running='' orrery_watcher='' orrery_setsid='' orrery_stopped=''
  trap orrery_close EXIT TERM USR2
  trap orrery_stop USR1
  # Only bash can make process groups without a terminal.
  if [ -z "${BASH_VERSION-}" ] && ! orrery_setsid=$(command -v setsid); then
    echo "neither bash nor setsid is installed"
    exit 1
  fi
  mkfifo -m 600 "$1/events" "$1/lifeline" "$1/out" "$1/err" "$1/fork" || exit 1
  # Opening a FIFO to read blocks until it has a writer, so descriptor 9 stands in for one.
  # shellcheck disable=SC2094
  exec 3<>"$1/events" 9<>"$1/lifeline" 4<"$1/lifeline" \
    9<>"$1/out" 5<"$1/out" 9<>"$1/err" 6<"$1/err" 9>&-
  echo ready
  exec >/dev/null 2>&1
}

orrery_watch() {
  {
    TMOUT=0 # Bash and ksh would give up reading after an exported limit.
    if read -r _; then
      kill -s USR1 $$
      read -r _
    fi
    kill -s USR2 $$
  } <&4 3>&- 5<&- 6<&- &
  orrery_watcher=$!
}

# Runs the function orrery_job. $1 names its attempt, whose downloads go if it does not finish.
# The shell sets $! as it forks, so there is no moment at which a trap could miss the job.
orrery_run() {
  orrery_running=$1
  [ -n "$orrery_setsid" ] || set -m
  orrery_job </dev/null >"$orrery_folder/out" 2>"$orrery_folder/err" 4<&- 5<&- 6<&- &
  set +m
  wait $!
  set -- $?
  if kill -s 0 -- -$! || orrery_signal_forked 0; then set -- "left $1"; else set -- "exit $1"; fi
  orrery_previous=$! orrery_running=''
  echo "$1" >&3
}

# For jobs: ends this one before it starts, with a reason for the engine.
orrery_refuse() {
  echo "refused $1" >&3
  exit 126
}

# For jobs: becomes the program.
orrery_exec() {
  exec ${orrery_setsid:+"$orrery_setsid"} "$@" 3>&-
}

# For jobs: has the fork server that reads $1 run the task $2, and ends as that process does.
orrery_fork() {
  TMOUT=0
  exec 9<>"$orrery_folder/fork" 3>&-
  printf 'run %s %s\n' "$2" "$orrery_folder/$orrery_running" 1<>"$1" && read -r orrery_status <&9
  exit "${orrery_status:-1}"
}

# Signals the job's group, or the job itself while it has yet to make one.
# In a trap, a return with no number gives the status from before the trap.
orrery_signal() {
  [ -n "$orrery_running" ] && [ $! != "${orrery_previous-$orrery_watcher}" ] || return 1
  if kill -s "$1" -- -$! || kill -s "$1" $!; then
    orrery_signal_forked "$1" || true
  else
    orrery_signal_forked "$1"
  fi
}

# A forked process writes down its group, and goes on only if orrery_fork still waits after that.
orrery_signal_forked() {
  read -r orrery_group <"$orrery_folder/$orrery_running/.group" && kill -s "$1" -- "-$orrery_group"
}

orrery_stop() {
  orrery_stopped=yes
  orrery_signal TERM
  while orrery_signal 0 && kill -s 0 "$orrery_watcher"; do
    sleep 0.02
  done
  orrery_close
}

# Gives a job that uses a working folder 5 seconds to write its state, with no engine to serve it.
orrery_stop_gently() {
  (
    cat <&5 3>&- 4<&- 5<&- 6<&- &
    cat <&6 3>&- 4<&- 5<&- 6<&- &
  )
  orrery_signal TERM
  orrery_tries=50
  while [ $((orrery_tries -= 1)) -ge 0 ] && orrery_signal 0; do
    orrery_fail_calls "$orrery_folder"
    sleep 0.1
  done
}

# An empty line fails the ctx calls that wait in the launcher's folder $1.
orrery_fail_calls() {
  for orrery_call in "$1"/*/.*.wait; do
    [ -p "$orrery_call" ] && { echo >&9 && rm -f "$orrery_call"; } 9<>"$orrery_call"
  done
}

orrery_close() {
  trap '' TERM USR1 USR2
  trap - EXIT
  if [ -z "$orrery_stopped" ] && [ -e "$orrery_folder/$orrery_running/.gentle" ]; then
    orrery_stop_gently
  fi
  # Bounded, because a dead process stays in its group until something reaps it.
  orrery_tries=25
  while [ $((orrery_tries -= 1)) -gt 0 ] && orrery_signal KILL; do
    sleep 0.02
  done
  kill -s KILL "$orrery_watcher"

  # What finished jobs left running may still write. These readers end with the last writer.
  cd /
  trap - TERM
  cat <&5 3>&- 4<&- 5<&- 6<&- &
  cat <&6 3>&- 4<&- 5<&- 6<&- &

  # The move keeps new ctx calls out.
  mv "$orrery_folder" "$orrery_folder.closed"
  orrery_fail_calls "$orrery_folder.closed"
  rm -rf "$orrery_folder" "$orrery_folder.closed" \
    ${orrery_running:+"${orrery_folder%/*}/orrery-$orrery_running"}
  exit
}
