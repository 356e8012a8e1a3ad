#!/bin/sh
# Runs the loop on a copy of the plan, so that it can be watched again.
set -e
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$here/plan.md" "$scratch"
cd "$scratch"
node "$here/../../dist/cli.js" run plan.md -- sh "$here/agent.sh"
