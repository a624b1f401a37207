# The JSON fields that the release's docs name. `a[]` is the first item of the list `a`.
list: skills[].name skills[].status skills[].path skills[].builtIn skills[].uses skills[].lastUsed skills[].description
  skills[].project skills[].author skills[].pinned skills[].hidden skills[].waits missing problems room
why add-migration: outcome
status: healthy problems
doctor: checks[].name checks[].ok checks[].detail checks[].fix
curate: stale archived revived hidden proposals[].id proposals[].kind proposals[].skills proposals[].title
  proposals[].reason
--now --writer claude: read published waiting refused postponed left model.calls model.costUsd mending.failures
  mending.postponed bench.regressions bench.fixed
duplicates: pairs[].a pairs[].b pairs[].score pairs[].duplicate pairs[].paths
bench --offline: cases[].id cases[].kind cases[].skill cases[].split cases[].status cases[].reasons cases[].router
  cases[].selected development validation regressions fixed problems
route print labels: primary secondary score runnersUp
profile list: entries[].id entries[].section entries[].text entries[].weight entries[].source entries[].confirmed
  entries[].evidence forgotten
forget till --yes: project folders conversations[].id conversations[].project conversations[].startedAt events
  candidates verdicts skills[].name skills[].library skills[].fate erased
replay --as-of 2026-01-12: repeats forewarned hinted prevented hints wrongHints setbacks hintsGiven
init --yes --no-service --as-of 2026-01-06: service
