#!/bin/sh
# Two workers share a plan. One has to ask a person, and the answer reaches its prompt.
. "$(dirname "$0")/../scratch.sh"

expect 0 loopfile team init --objective "Ship the export" --constraint "Never export addresses"
for worker in anvil scribe; do expect 0 loopfile team register --worker $worker; done
expect 0 loopfile start export --worker anvil
expect 1 loopfile team claim export.csv --worker scribe
expect 0 loopfile team ask "Which separator?" --human-only --worker anvil
expect 3 loopfile check-done
expect 0 loopfile team answer Q-1 "A semicolon"
loopfile run --quiet --worker scribe -- sh agent.sh &
expect 0 loopfile run --quiet --worker anvil -- sh agent.sh
wait $!
expect 0 cat export.csv manual.txt
expect 0 loopfile check-done --verified
