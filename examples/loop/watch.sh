#!/bin/sh
# One run, in which a false "done" is caught and tried again.
. "$(dirname "$0")/../scratch.sh"

expect 0 loopfile run plan.md -- sh agent.sh
