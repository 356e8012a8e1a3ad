#!/bin/sh
# Stands in for a coding agent. It always says "All done!", and gets the second task wrong at first.
prompt=$(cat)
case $LOOPFILE_TASK in
  hello) echo Hello > hello.txt ;;
  world) case $prompt in *"Last failure"*) echo World ;; *) echo Wrold ;; esac > world.txt ;;
  both) echo "$(cat hello.txt), $(cat world.txt)" > greeting.txt ;;
esac
echo "All done!"
