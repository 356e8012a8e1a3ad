#!/bin/sh
# Three agents work at once, each in a worktree, and their tasks land on the branch one by one.
. "$(dirname "$0")/../scratch.sh"

git init --quiet --initial-branch main
git config user.name Example
git config user.email example@invalid
git add --all
git commit --quiet --message "Plan the site"
expect 0 loopfile run --jobs 3 -- sh agent.sh
expect 0 git --no-pager log --oneline
