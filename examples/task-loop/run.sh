#!/bin/sh
# A prd.json becomes a task loop, which a plain shell loop works through.
. "$(dirname "$0")/../scratch.sh"

expect 0 loopfile convert prd.json .taw/task-loop.json
rm prd.json
expect 0 loopfile add "Make the folder" --before US-001 --check 'test -d site'
while task=$(loopfile next --claim); do
  sh agent.sh "$task"
  expect 0 loopfile finish "$task"
done
expect 0 loopfile check-done --verified
expect 0 cat .taw/task-loop-progress.md
