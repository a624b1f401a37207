# yaml-language-server: $schema=../../schemas/loop.schema.json
#
# Mends a Node project's failing tests. The tests and a review of the change then run side by side, and either can
# send the run back with its findings. Both skills are in skills/, beside this file.

mode: mixed
max_parallel: 2

goal:
  statement: Make the tests pass by mending the code.
  constraints:
    - Do not delete, skip or weaken a test.
  acceptance:
    command: node --test
  max_iterations: 4

limits:
  timeout: 30m
  dollars: 3

phases:
  - id: fix
    skill: fix-failing-test
    prompt: node --test
    tools: [Read, Grep, Glob, Edit(./**), Bash(node --test *)]
    retry: 1
    on_failure: pause

  - id: test
    after: [fix]
    command: node --test
    timeout: 5m

  - id: review
    after: [fix]
    skill: review-diff
    prompt: wrong results, and tests that were weakened
    tools: [Read, Grep, Glob, Bash(git diff *)]
    gate:
      criteria: The review says what it checked, and reports no fault that must be mended.

loops:
  - from: test
    back_to: fix
    max_iterations: 3
    # Keeps every round's failures in view, so that an approach that failed is not tried twice.
    data: accumulate

  - from: review
    back_to: fix
    max_iterations: 2
