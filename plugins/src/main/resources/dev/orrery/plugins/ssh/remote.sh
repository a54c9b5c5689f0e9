# shellcheck shell=sh
# A workspace on a host: a shell that reads these functions, and then the engine's commands, from
# an SSH session. The session is one process group, which is how a job is ended with all it started.
#
# The shell reports in lines that begin with a secret mark, amid its jobs' output. Each is short
# enough for one atomic write. Its folder holds these FIFOs:
#   out, err  all output, on its way to the session
#   events    ctx's calls (descriptor 3)
#   lifeline  held by this shell alone (descriptor 4): a line or end of file ends the workspace
#   alive     held by the watcher alone, for a later attempt to wait on
#   hold      held by this shell and its jobs (descriptor 9): downloads go when the last one does

orrery_say() {
  printf '%s%s\n' "$orrery_mark" "$*" >&2
}

# orrery_open MARK BASE NAME
orrery_open() {
  orrery_mark=$1 orrery_base=${2:-${TMPDIR:-/tmp}}
  trap '' HUP TERM PIPE
  mkdir -p "$orrery_base" && orrery_base=$(CDPATH='' cd "$orrery_base" && pwd) || exit
  for orrery_place in "$orrery_base" /var/tmp "${HOME-}" "${XDG_RUNTIME_DIR-}" /dev/shm; do
    orrery_folder=$orrery_place/orrery-$3
    [ -n "$orrery_place" ] && orrery_make_executable 2>/dev/null && break
    orrery_folder=''
  done
  if [ -z "$orrery_folder" ]; then
    orrery_say noexec
    orrery_folder=$orrery_base/orrery-$3
    mkdir -m 700 "$orrery_folder" "$orrery_folder/attempt" || exit
  fi
  for orrery_old in "${orrery_folder%-*}"-*; do
    orrery_end "$orrery_old"
  done
  (cd "$orrery_folder" && exec mkfifo out err events lifeline alive hold) || exit

  orrery_forward <"$orrery_folder/out" 2>/dev/null &
  orrery_forward <"$orrery_folder/err" >&2 2>/dev/null &
  exec >"$orrery_folder/out" 2>"$orrery_folder/err" 3<>"$orrery_folder/events" \
    4<>"$orrery_folder/lifeline"
  # Only "exec" really closes a descriptor: otherwise a shell keeps a copy, to restore it later.
  { exec <&3 4>&- && orrery_relay; } &
  exec 5<>"$orrery_folder/alive" 8<"$orrery_folder/lifeline"
  { exec <&8 4>&- && orrery_watch; } &
  exec 5>&- 8<&- 9<>"$orrery_folder/hold"
  orrery_say "home ${HOME-}"
  orrery_say "folder $orrery_folder"
  orrery_done 0
}

# Makes the workspace's folder, unless it would be on a file system that is mounted noexec.
orrery_make_executable() {
  mkdir -m 700 "$orrery_folder" "$orrery_folder/attempt" || return
  set -- "$orrery_folder/probe"
  echo '#!/bin/sh' >"$1" && chmod 700 "$1" && "$1" </dev/null && return
  rm -rf "$orrery_folder"
  return 1
}

# Ends the workspace of an earlier attempt, whose shell may not know that its connection is lost.
orrery_end() {
  # shellcheck disable=SC3067 # Every shell in use has -O.
  [ -O "$1" ] && [ -p "$1/alive" ] || return 0
  # shellcheck disable=SC2094 # Descriptor 9 stands in for a writer, so that opening cannot block.
  (exec 9<>"$1/alive" 8<"$1/alive" 9>&- && echo 1<>"$1/lifeline" && cat <&8) 2>/dev/null
  rm -rf "$1" "$1.downloads"
}

# What a job leaves running may write on when the session has gone.
orrery_forward() {
  cat
  exec cat >/dev/null
}

# Says on both streams that a command has ended, so that all its output comes first.
orrery_done() {
  orrery_say drained 2>&1
  orrery_say "exit $1"
}

orrery_relay() {
  TMOUT=0 # Bash and ksh would give up reading after an exported limit.
  while read -r _ _ orrery_call && [ -n "$orrery_call" ]; do
    od -An -v -tx1 "$orrery_folder/attempt/.$orrery_call.request" | while read -r orrery_bytes; do
      orrery_say "data $orrery_bytes"
    done
    orrery_say "call $orrery_call"
  done
}

# orrery_answer CALL LINE
orrery_answer() {
  set -- "$orrery_folder/attempt/.$1" "$2"
  { rm -f "$1.wait" "$1.request" && printf '%s\n' "$2"; } 1<>"$1.wait"
}

# orrery_receive FILE LENGTH. The shell must end if that fails, or it would run the rest.
orrery_receive() {
  orrery_say send
  head -c "$2" >"$1" || exit
  orrery_say received
}

orrery_keep_downloads() {
  mkdir -m 700 "$orrery_folder.downloads" || exit
  {
    exec <"$orrery_folder/hold" >/dev/null 2>&1 3>&- 4>&- 9>&-
    cat && rm -rf "$orrery_folder.downloads"
  } &
}

# Runs the function orrery_job, while this shell goes on reading.
orrery_run() {
  echo yes >"$orrery_folder/running" || exit
  {
    exec </dev/null 3>&- 4>&-
    (trap - HUP TERM PIPE && orrery_job)
    set -- $?
    true 2>/dev/null >"$orrery_folder/running"
    orrery_done "$1"
  } &
}

# For jobs: ends this one before it starts, with a reason for the engine.
orrery_refuse() {
  orrery_say "refused $1"
  exit 126
}

# For jobs: becomes the program.
orrery_exec() {
  exec "$@"
}

# When the workspace ends, a job that still runs gets SIGTERM, and SIGKILL after five seconds.
orrery_watch() {
  TMOUT=0
  read -r _
  orrery_doomed='' orrery_tries=50
  if [ -s "$orrery_folder/running" ]; then
    orrery_doomed=$orrery_folder.downloads
    kill -s TERM 0
    while [ $((orrery_tries -= 1)) -ge 0 ] && [ -s "$orrery_folder/running" ]; do
      sleep 0.1
    done
  fi
  echo >&3
  for orrery_call in "$orrery_folder/attempt"/.*.wait; do
    [ -p "$orrery_call" ] && echo 1<>"$orrery_call"
  done
  rm -rf "$orrery_folder" ${orrery_doomed:+"$orrery_doomed"}
  [ -z "$orrery_doomed" ] || kill -s KILL 0
  orrery_say closed
}
