#!/bin/sh
# A worker's stop hook keeps it on task folders, and a reviewer sends one task back.
. "$(dirname "$0")/../scratch.sh"

export CLAUDE_LOCAL_DIR="$scratch/host"

# Stands in for an agent host: each time the agent stops, the hook says whether it has to go on.
converse() {
  expect 0 loopfile loop start tasks --worker anvil --max-idle 1
  while reply=$(echo '{"session_id": "example"}' | loopfile hook) && echo "$reply" | grep -q '"block"'; do
    echo "$reply" | LOOPFILE_WORKER=anvil sh agent.sh
  done
}

converse
expect 0 loopfile reopen button --reason "The label should be Save"
expect 0 ls tasks/needs-changes
converse
expect 0 grep Save button.txt
expect 0 loopfile check-done tasks --verified
