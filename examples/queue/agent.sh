#!/bin/sh
# Stands in for a coding agent. It plans in the file that LOOPFILE_PLAN names, and cannot upload.
case $LOOPFILE_TASK:$(cat) in
  :*"Write the greeting"*)
    loopfile init "$LOOPFILE_PLAN" --title Greeting
    loopfile add "Write it" --id write --check 'grep -q Hello greeting.txt'
    ;;
  :*)
    loopfile init "$LOOPFILE_PLAN" --title Release
    loopfile add "Pack it" --id pack --check 'test -s greeting.tar'
    loopfile add "Upload it" --id upload --depends-on pack --check 'test -f uploaded'
    ;;
  write:*) echo Hello > greeting.txt ;;
  pack:*) tar cf greeting.tar greeting.txt ;;
  upload:*) echo "tried" >> attempts.txt ;;
esac
