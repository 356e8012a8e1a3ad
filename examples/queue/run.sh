#!/bin/sh
# Two requests go through planning, approval and execution. One has a task that fails until a person skips it.
. "$(dirname "$0")/../scratch.sh"

state=workhorse-state.md
expect 0 loopfile queue add "Write the greeting" --state $state
expect 0 loopfile queue add "Publish the greeting" --state $state
expect 3 loopfile run $state --quiet -- sh agent.sh
expect 0 loopfile queue event approve --state $state
expect 3 loopfile run $state --quiet -- sh agent.sh
expect 0 loopfile queue event approve --state $state
expect 3 loopfile run $state --quiet -- sh agent.sh
expect 0 loopfile queue event skip-deliverable upload --state $state
expect 0 loopfile run $state --quiet -- sh agent.sh
expect 0 loopfile queue status --state $state
