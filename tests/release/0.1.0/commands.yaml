harvest:
  - -V, --version
  - --logs <path>
  - --library <dir>
  - --as-of <date>
  - --dry-run
  - --json
  - --now
  - --writer <writer>
harvest scan:
  - --all
harvest why: []
harvest draft: []
harvest list:
  - --all
harvest review: []
harvest accept:
  - --all
harvest reject:
  - --reason <text>
harvest curate:
  - --adopt
harvest pin: []
harvest unpin: []
harvest restore: []
harvest undo: []
harvest init:
  - -y, --yes
  - --no-service
harvest status: []
harvest doctor: []
harvest forget:
  - -y, --yes
  - --keep-skills
  - --lift
harvest uninstall:
  - --purge
  - --yes
harvest daemon: []
harvest service: []
harvest service install:
  - --for <manager>
harvest service uninstall:
  - --for <manager>
harvest service print:
  - --for <manager>
harvest pause: []
harvest resume: []
harvest logs:
  - -n, --lines <count>
  - --errors
  - -f, --follow
harvest replay: []
harvest duplicates: []
harvest bench:
  - --skills <dir>
  - --cases <dir>
  - --offline
  - --fresh
harvest route:
  - --skills <dir>
  - --project <name>
harvest reflect:
  - --patch
  - --fresh
harvest dashboard:
  - --out <file>
  - --port <number>
harvest profile: []
harvest profile list:
  - --forgotten
harvest profile add:
  - --project <name>
  - --stand-in <text>
harvest profile forget: []
harvest profile restore: []
harvest link: []
harvest unlink: []
harvest export:
  - --project <name>
  - --plugin <name>
  - --keep-quotes
  - --force
harvest promote:
  - --to <dir>
harvest loop: []
harvest loop check: []
harvest loop run:
  - --data <choice>
harvest loop resume:
  - --data <choice>
  - --accept-changes
