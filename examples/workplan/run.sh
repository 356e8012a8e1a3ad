#!/bin/sh
# From a PRD to done: an agent plans, a person changes the plan, and the loop carries it out.
. "$(dirname "$0")/../scratch.sh"

expect 0 loopfile init --from PRD.md -- sh agent.sh
expect 0 loopfile edit T-03 --check 'grep -q cents README.txt'
expect 0 loopfile add "Write the credits" --replaces T-02 --id credits --check 'test -s credits.txt'
expect 0 loopfile add "Write the debits" --replaces T-02 --id debits --check 'test -s debits.txt'
expect 0 loopfile run --task credits -- sh agent.sh
expect 0 loopfile show T-03
expect 0 loopfile run -- sh agent.sh
expect 0 loopfile check-done --fresh
