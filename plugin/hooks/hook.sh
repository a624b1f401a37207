# Written by skill-harvester, which replaces any edit. The settings under `hooks` turn it off.
# Usage: sh hook.sh start|prompt|before|after|batch < event.json. Whatever goes wrong, it prints nothing and exits with 0.
exec 2>/dev/null
export PATH="$PATH:/usr/bin:/bin" LC_ALL=C
umask 077
case $0 in */*) here=${0%/*} ;; *) here=. ;; esac

# The event is read to its end, or Claude Code could meet a closed pipe.
leave() {
  cat >/dev/null
  exit 0
}

folder=$HARVEST_HOOKS_FOLDER
briefing=$folder/briefing
if [ -f "$here/briefing" ]; then
  # A plugin for teammates brings its own briefing, and nothing else would clear its old notes.
  briefing=$here/briefing
  folder=${CLAUDE_PLUGIN_DATA:-$HOME/.cache/skill-harvester}
  [ "$1" = start ] && find "$folder/given" -type f -mtime +31 -exec rm -f {} +
elif [ -z "$folder" ]; then
  # A library may be synced between machines, so where its state lies is noted outside it.
  for pointer in "$HOME"/.local/state/skill-harvester/libraries/*; do
    { IFS= read -r library && IFS= read -r state && IFS= read -r package; } <"$pointer" || continue
    [ "$library" -ef "$here/.." ] && [ -e "$package" ] && folder=$state
  done
  briefing=$folder/briefing
fi

# Most events hold none of the texts that a lesson could match by, and then no awk is started.
signs=$briefing.$1
[ -n "$folder" ] && [ -s "$signs" ] && read -r format <"$briefing" && [ "$format" = briefing-2 ] || leave
event=$(grep -F -f "$signs") || exit 0
[ -d "$folder/given" ] || mkdir -p "$folder/given"

# Through the environment, since awk would read a backslash in an argument as an escape.
printf '%s\n' "$event" | MOMENT=$1 BRIEFING=$briefing FOLDER=$folder PLUGIN=$here/.. PID=$$ awk \
  -f "$here/json.awk" -f "$here/shell.awk" -f "$here/match.awk" -f "$here/project.awk" \
  -f "$here/lines.awk" -f "$here/notes.awk" -f "$here/news.awk" -f "$here/tell.awk"
exit 0
