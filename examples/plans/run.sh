#!/bin/sh
# Three plans in one folder. They run in the order of their dependencies, and retire once they are done.
. "$(dirname "$0")/../scratch.sh"

git init --quiet --initial-branch main
git config user.name Example
git config user.email example@invalid
git add --all
git commit --quiet --message "Plan the shop"
expect 0 loopfile status
expect 3 loopfile check-done workplans/release.md
expect 0 loopfile run --commit --quiet -- sh agent.sh

mkdir workplans/done
git mv workplans/schema.md workplans/api.md workplans/done
git rm --quiet workplans/release.md
expect 0 loopfile guard --base HEAD --strict
expect 0 loopfile check-done --verified
