# dist/hook/relay.sh AGENT_PID COLD_HOOK…
# Carries a call to the agent's warm judge and its answer back, or else becomes the cold hook. It decides nothing.
# It is written for macOS's bash 3.2. With -p, bash takes no functions, options or start-up file from the environment.
unset _agent _address _judge _port _hello _proof _patience _heard _variables _name _start _code _stdout _stderr
_agent=$1
shift
case $_agent in "" | *[!0123456789]*) exec "$@" ;; esac
[ -x /bin/bash ] && [ -x /bin/cat ] || exec "$@"
case $- in *p*) ;; *) exec /bin/bash -p "$0" "$_agent" "$@" ;; esac
set +o posix
trap "" PIPE

# Each side proves itself with a secret from the home. The judge does so only once it is free, and stdin is untouched.
_address=${0%/*}/../judges/$_agent
_patience=0.3
((BASH_VERSINFO > 3)) || _patience=1
{
  [ -f "$_address" ] && read -r _judge _port _hello _proof <"$_address" && [ "$_proof" ] && kill -0 "$_judge" &&
    exec 3<>"/dev/tcp/127.0.0.1/$_port" && printf %s "$_hello" >&3 &&
    read -r -n 100 -t $_patience _heard <&3 && [ "$_heard" = "$_proof" ]
} 2>/dev/null || exec "$@" --start-judge "$_agent" 3<&-

# In the background, since a judge that is suspended would hold up the sending for ever.
{
  for _name in $(compgen -e); do _variables+=("$_name=${!_name}"); done
  printf '%s\0' "$PWD" "${@:3}" "" "${_variables[@]}" ""
  # A short payload is read sooner than cat starts. read succeeds only where it stops early: at its count, or at a NUL.
  LC_ALL=C TMOUT=0
  if IFS= read -r -d "" -n 2048 _start; then
    printf %s "$_start"
    ((${#_start} == 2048)) || printf '\0'
    /bin/cat && printf %s "$_hello"
  else
    printf %s "$_start$_hello"
  fi
} <&0 >&3 2>/dev/null &

IFS="|" read -r -t 20 _heard _code _stdout _stderr <&3 2>/dev/null || exec "$@" --judge-failed </dev/null 3<&-
# The judge hands a call over by sending its payload back.
[ "$_code" = cold ] && exec "$@" <&3 3<&-
printf %b "$_stdout" && printf %b "$_stderr" >&2 && exit "$_code"
