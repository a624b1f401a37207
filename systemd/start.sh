#!/bin/sh
# Starts the daemon under systemd and launchd alike: start.sh NODE CLI [ARGUMENT...]
# A version manager removes NODE sooner or later, and often CLI with it, so the service runs a copy of this file
# that lives outside the package and looks for their successors.
node=$1 cli=$2
shift 2

if [ -x "$node" ] && [ -f "$cli" ]; then exec "$node" "$cli" "$@"; fi

new_enough='const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b < 2019 ? 1 : 0)'
on_path=$(command -v node)
# Sibling versions: fnm keeps them in VERSION/installation/bin; nvm, mise, asdf, Volta and Homebrew in VERSION/bin.
for bin in "${on_path%/*}" "${node%/*/installation/bin/node}"/*/installation/bin "${node%/*/bin/node}"/*/bin; do
  for found in "$cli" "$bin/../lib/node_modules/skill-harvester/dist/cli.js"; do
    if [ -n "$bin" ] && [ -f "$found" ] && "$bin/node" -e "$new_enough" 2>/dev/null; then
      export PATH="$bin:$PATH"
      if [ ! -x "$HARVEST_CLAUDE_BIN" ] && [ -x "$bin/claude" ]; then export HARVEST_CLAUDE_BIN="$bin/claude"; fi
      exec "$bin/node" "$found" "$@"
    fi
  done
done

cure='skill-harvester has stopped: node or the package is gone. Install it again, then run: harvest service install'
printf '%s\nLooked for %s and %s\n' "$cure" "$node" "$cli" >&2
if [ "$HARVEST_SERVICE" = launchd ]; then
  osascript -e "display notification \"$cure\" with title \"skill-harvester\"" 2>/dev/null
  # launchd would retry any other status every 30 seconds.
  exit 0
fi
notify-send --urgency=critical skill-harvester "$cure" 2>/dev/null
exit 69
