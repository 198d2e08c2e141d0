# shellcheck shell=sh disable=SC1090,SC2154
# Becomes a job's process on a bare target. JOB.sh gives it its streams, folder, environment and
# arguments. What goes to JOB.why after "unstarted" says why that failed.
assay_job=$1
echo $$ >"$assay_job.pid" || exit
unstarted() {
  trap - EXIT
  echo "unstarted $*" >"$assay_job.why"
  exit 127
}
trap 'unstarted "it is not a program that the target can run, or its interpreter is missing"' EXIT
. "$assay_job.sh"
exec 5>&- 6>&-
unset OLDPWD

# A shell may put a command of its own in the place of the one that PATH leads to.
case $1 in
  */*) [ -e "$1" ] || unstarted "there is no such file" ;;
  *)
    assay_rest=$PATH:
    while [ -n "$assay_rest" ]; do
      assay_program=${assay_rest%%:*}
      assay_program=${assay_program:-.}/$1 assay_rest=${assay_rest#*:}
      [ ! -f "$assay_program" ] || [ ! -x "$assay_program" ] || break
      assay_program=
    done
    if [ -z "$assay_program" ]; then
      command -v "$1" >/dev/null || unstarted "it is not on PATH"
    elif [ "$(command -v "$1")" = "$1" ]; then
      shift
      set -- "$assay_program" "$@"
    fi
    ;;
esac
exec "$@"
