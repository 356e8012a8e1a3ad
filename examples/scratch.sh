# Each run.sh starts with this. It moves to a copy of the example, with this checkout's loopfile on the path.
set -e
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
ln -s "$here/../../dist/cli.js" "$scratch/bin/loopfile"
PATH=$scratch/bin:$PATH
cp -R "$here" "$scratch/project"
cd "$scratch/project"

# Prints a command, runs it, and fails unless it exits with the code given.
expect() {
  wanted=$1
  shift
  printf '\n$ %s\n' "$*"
  "$@" && got=0 || got=$?
  [ "$got" = "$wanted" ] || { echo "Expected exit $wanted, and got $got." && exit 1; }
}
