writer: claude # or offline
publish: auto # ask: every draft waits for you

logs: # reading.md, log-formats.md
  paths: [] # files and folders to read besides the usual ones
  share: [] # codex, gemini, opencode: whose logs may be shown to the model
  keepDays: 120 # then the text of an episode that nothing cites is erased

projects: # reading.md
  include: [] # folders, names or globs
  exclude: []
  new: # include or ask; unset, a project waits for a yes only if `include` names any
  aliases: {} # folder or glob: project name

mining: # mining.md, survey.md
  occurrences: 5 # ready takes more than this
  conversations: 3 # in at least this many
  survey: true

model: # model.md
  name: sonnet
  effort: medium
  maxThinkingTokens: 10000
  useApiKey: false # pass ANTHROPIC_API_KEY on, and be billed for it
  timeoutSeconds: 300

limits: # a night's, unless noted
  calls: 20
  kilobytes: 200
  dollars: 2
  newSkills: 8
  nominations: 3 # a day
  weeklyTokens: 1000000

library: # library.md
  builtIn: [remember, design-loop]
  archiveDir: # unset, .archive in the library
  ignoreInGit: true

curator: # curator.md
  staleDays: 30
  archiveDays: 90
  staleWorkedDays: 5 # days within that span on which you must have worked
  archiveWorkedDays: 15
  listingCharacters: 30000 # Claude Code's budget for listing skills
  listingShare: 0.25 # ours of it

duplicates: # duplicates.md
  threshold: 0.37
  shortlist: 0.27
  embeddings: # url, model, keyVariable, threshold

daemon: # daemon.md
  harvest: "30 3 * * *"
  curate: "0 4 * * 0"
  timezone: # unset, the machine's
  quietMinutes: 30 # of still logs, before a late run starts
  retryMinutes: 15 # after a first failure; it doubles
  readDelaySeconds: 15
  sweepMinutes: 15
  timeoutMinutes: 180

hooks: # repeats.md
  lessons: true
  hints: true
  news: true

prove: # wheel.md, bench.md
  patches: true
  patchGrowth: 300 # characters that one patch may add
  failureTypes: {} # name: meaning, besides the built-in ones
  benchLimits: # for a bench or reflect that you start
    calls: 100
    kilobytes: 1000
    dollars: 5

profile: # profile.md
  fromConversations: true
  capacity: 60
  halfLifeDays: 120
