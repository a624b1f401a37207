# Written by skill-harvester, which replaces any edit. The settings under `hooks` turn it off.
# Usage: sh hook.sh start|hint < event.json. Whatever goes wrong, it prints nothing and exits with 0.
exec 2>/dev/null
here=${0%/*}
{ IFS= read -r folder && IFS= read -r package; } <"$here/paths" || exit 0
[ -e "$package" ] && [ -r "$folder/briefing" ] || exit 0

PATH=$PATH:/usr/bin:/bin
umask 077
now=
[ "$1" = start ] && now=$(date +%s)
# Through the environment, since awk would read a backslash in an argument as an escape.
LC_ALL=C FOLDER=$folder LIBRARY=$here/.. NOW=$now PID=$$ awk -f "$here/common.awk" -f "$here/$1.awk"
exit 0
