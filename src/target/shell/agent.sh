# shellcheck shell=sh disable=SC2154,SC2317
# What runs on a bare target, for as long as the login lasts. It is POSIX sh.
#
# assay sends one line at a time, and waits for "done". It sets `mark`, a random word. Whatever
# follows that and a byte 1 is a notice, up to the newline; all other output is the content of files.
# A notice is one short write, so a worker can put one in the middle of a file.

say() { printf '%s\001%s\n' "$mark" "$*" >&3; }

refuse() {
  say refused "$*"
  exit 1
}

# Paths are pasted into tests' own scripts, so the folder's must need no quotes.
make_top() {
  top=$(cd "$1" && pwd -P) || return
  case $top in *[!A-Za-z0-9_./+-]*) echo "$top has odd characters" >&2 && return 1 ;; esac
  top=${top%/}/$name
  mkdir -m 700 "$top" || return
  mkdir "$top/fs" "$top/run" "$top/jobs" && printf '%s\n' "$starter" >"$top/start" &&
    chmod +x "$top/start" && touch -t 198001020304 "$top/long-ago" && {
    [ -x "$top/start" ] || ! echo "programs cannot run in ${top%/*}" >&2
  } && echo "$top" && return
  rm -rf "$top"
  return 1
}

# greet [FOLDER]
greet() {
  set +eCfu
  # shellcheck disable=SC3040 # as sh, bash would not tell of signals
  [ -z "$BASH_VERSION" ] || set +o posix
  exec 3>&1 4<&0
  for tool in cat chmod cp dd ln mkdir mkfifo rm tar touch; do
    command -v $tool >/dev/null || refuse "it has no $tool"
  done
  [ $# != 0 ] || set -- ${TMPDIR:+"$TMPDIR"} /tmp /data/local/tmp ${HOME:+"$HOME"}
  top='' trouble=''
  for folder; do
    top=$(make_top "$folder" 2>&1) && break
    trouble=${trouble:-${top##*"$nl"}} top=''
  done
  [ -n "$top" ] || refuse "cannot make a scratch folder: $trouble; target-dir names another place"
  echo $$ >"$top/owner"
  setsid=$(setsid sh -c 'echo setsid' 2>/dev/null)
  has_head=$(echo yes | head -c 1 2>/dev/null)
  names_signals=yes
  for signal in TERM USR1; do
    ({ sh -c "kill -$signal \$\$" || :; } 2>"$top/probe")
    [ -s "$top/probe" ] || names_signals=no
  done
  cores=$(getconf _NPROCESSORS_ONLN || nproc || sysctl -n hw.ncpu) 2>/dev/null
  say hello "$top" $names_signals "${cores:-1}"
  IFS= read -r line || line=finish
  eval "$line"
}

# The workers are members of a pipeline. Whatever `&` starts would ignore SIGINT, and so would its tests.
open_slots() {
  pipeline='' slot=0
  while [ $slot -lt "$1" ]; do
    mkfifo "$top/wake.$slot" || { finish && refuse "cannot make a named pipe in $top"; }
    pipeline="$pipeline { (work $slot) </dev/null || say dead; } |"
    slot=$((slot + 1))
  done
  trap : HUP INT TERM
  eval "$pipeline { trap : HUP INT TERM; (serve) <&4; (say gone); finish; }"
}

serve() {
  say 'done'
  while IFS= read -r line; do
    # The rest of an upload that failed must not be taken for commands.
    case $line in "$mark "*) eval "${line#"$mark "}" ;; *) return ;; esac
    say 'done'
  done
}

# Only in a subshell: in busybox, the end of any other child would break off a write or an open.
# A shell's own message is all that tells a signal from an exit code above 128.
run_job() {
  status=lost signal='' why=''
  { $setsid sh "$top/start" "$job" 3>&- 4<&-; status=$?; } <"$input" 5>>"$job.1" 6>>"$job.2" 2>"$job.why"
  [ ! -s "$job.why" ] || read -r why <"$job.why"
  [ "$status" = lost ] || [ "$status" -le 128 ] || signal=$(kill -l "$status" 2>/dev/null)
  say "$number" "$status" "${signal:--}" "$why"
}

# Runs the jobs of one slot. Their streams are JOB.1 and JOB.2. If those are named pipes, what comes
# through them is kept in JOB.1.kept and JOB.2.kept.
work() {
  exec 4<>"$top/wake.$1"
  say 0 ready
  while read -r number <&4 && [ "$number" != end ]; do
    job=$top/jobs/$number copiers='' piped='' input=/dev/null
    for stream in "$job.1" "$job.2"; do
      [ -p "$stream" ] || continue
      cat <"$stream" >"$stream.kept" 3>&- &
      copiers="$copiers $!" piped="$piped $stream"
    done
    echo "$copiers" >"$job.copiers"
    if [ -p "$job.0" ]; then
      input=$job.0
      cat "$job.in" >"$input" 2>/dev/null 3>&- &
    fi
    (run_job) || say dead
    kept=yes
    for copier in $copiers; do wait "$copier" || kept=no; done 2>/dev/null
    for stream in $piped; do [ -p "$stream" ] || kept=no; done
    (say "$number" $kept)
  done
  return 0
}

# receive SIZE: the bytes come once assay has heard "go", so nothing can read too far.
receive() {
  say go
  if [ "$has_head" = y ]; then head -c "$1"; else dd ibs=1 obs=65536 count="$1" 2>/dev/null; fi
}

# The last cat takes what the command has left.
receive_into() {
  size=$1
  shift
  receive "$size" | {
    "$@"
    status=$?
    cat >/dev/null
    exit $status
  }
}

unpack() { cd "$top" && tar xpf -; }
save() { cat >"$1"; }

# view FOLDER ROOT HIDDEN: as assay's FolderView, for the copy of a folder.
view() {
  root=$2 folder=$1
  mkdir -p "$root${1%/*}" && cp -pRP "$top/fs$1" "$root$1" || return
  [ -z "$3" ] || rm -f "$root$1/$3"* 2>/dev/null
  while [ -n "$folder" ]; do
    set --
    for each in "$top/fs${folder%/*}"/* "$top/fs${folder%/*}"/.[!.]*; do
      [ ! -e "$each" ] || [ "$each" = "$top/fs$folder" ] || set -- "$@" "$each"
    done
    folder=${folder%/*}
    [ $# = 0 ] || ln -s "$@" "$root$folder/" || return
  done
}

# A file that is there already gets a time by which show knows that nothing has written it.
await() { [ ! -f "$1" ] || touch -r "$top/long-ago" "$1"; }

# show FILE BLOCK
# shellcheck disable=SC3013 # every sh has -nt and -ot
show() {
  if [ -f "$1" ] && { [ "$1" -nt "$top/long-ago" ] || [ "$1" -ot "$top/long-ago" ]; }; then
    [ ! -s "$1" ] || dd bs=4096 skip="$2" count=4096 <"$1" 2>/dev/null
    say part $?
  else
    say part absent
  fi
}

# Prints the id of each process, and that of its parent.
parents() {
  if [ ! -r /proc/$$/stat ]; then
    ps -A -o pid= -o ppid=
    return
  fi
  for each in /proc/[0-9]*/stat; do
    read -r line <"$each" || continue
    # shellcheck disable=SC2086
    set -- ${line##*) }
    echo "${line%% *} $2"
  done
}

# end JOB SIGNAL: its group, and every descendant, in that group or not.
end() {
  read -r leader <"$1.pid" || return 0
  family=$leader before='' pairs=$(parents)
  [ ! -s "$1.family" ] || read -r family <"$1.family"
  while [ "$family" != "$before" ]; do
    before=$family
    family=$(echo "$pairs" | {
      while read -r child parent; do
        case " $family " in *" $child "*) ;; *" $parent "*) family="$family $child" ;; esac
      done
      echo "$family"
    })
  done
  echo "$family" >"$1.family"
  for each in $family ${setsid:+"-$leader"}; do kill "-$2" "$each"; done
} 2>/dev/null

stop_copying() {
  read -r copiers <"$1.copiers"
  for each in $copiers; do kill "$each"; done
} 2>/dev/null

# remove TOP PATH...: unless a test has mounted something in that scratch folder, which is not assay's.
remove() {
  case $(cat /proc/mounts || mount) in *" $1/"*) return ;; esac
  shift
  rm -rf "$@" || { chmod -R u+rwx "$@"; rm -rf "$@"; }
} 2>/dev/null

# A group that lives on is ended with the login. One that has gone is forgotten, since its id may be used again.
tidy() {
  if [ -n "$setsid" ] && read -r leader <"$1.pid" && kill -0 "-$leader"; then true >"$top/group.$leader"; fi
  for each in "$top"/group.*; do
    [ ! -e "$each" ] || kill -0 "-${each##*.}" || rm -f "$each"
  done
  rm -f "$1".*
} 2>/dev/null

# The scratch folder of a login that was lost, unless its shell lives, and will see to that itself.
sweep() {
  read -r owner <"$1/owner" && ! kill -0 "$owner" && remove "$1" "$1"
} 2>/dev/null

finish() {
  trap '' PIPE
  for signal in TERM KILL; do
    alive=''
    for file in "$top"/jobs/*.pid; do
      [ -e "$file" ] && end "${file%.pid}" $signal && stop_copying "${file%.pid}"
      [ ! -e "$file" ] || alive=yes
    done
    for file in "$top"/group.*; do
      [ ! -e "$file" ] || ! kill -$signal "-${file##*.}" || alive=yes
    done
    if [ -z "$alive" ] || [ $signal = KILL ]; then break; fi
    sleep 0.2 || sleep 1
  done
  for file in "$top"/wake.*; do [ ! -p "$file" ] || echo end 1<>"$file"; done
  remove "$top" "$top"
} 2>/dev/null
