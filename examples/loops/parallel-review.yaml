# yaml-language-server: $schema=../../schemas/loop.schema.json
#
# Reviews a repository's uncommitted changes from three sides at once, and changes nothing.
# The reviews are in the trail. `review-diff` is in skills/, beside this file.

mode: parallel
max_parallel: 2

goal:
  statement: Review the uncommitted changes so that their author knows what to mend.
  constraints:
    - Change no file.
  acceptance:
    criteria: Each finding names a file and says what would go wrong. A review that finds nothing says what it checked.
    judges: 2
  max_iterations: 2

limits:
  timeout: 20m
  dollars: 2

phases:
  - id: correctness
    skill: review-diff
    prompt: wrong results and unhandled errors
    tools: [Read, Grep, Glob, Bash(git diff *)]
    on_failure: retry

  - id: security
    skill: review-diff
    prompt: input that is trusted, and secrets
    tools: [Read, Grep, Glob, Bash(git diff *)]
    on_failure: retry

  - id: tests
    prompt: Read `git diff HEAD`, and list each changed behaviour that no test covers, with its file.
    tools: [Read, Grep, Glob, Bash(git diff *)]
    on_failure: retry
