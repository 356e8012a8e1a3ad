#!/bin/sh
# Stands in for a coding agent. It gets the answer and the team's constraint from its prompt.
case $LOOPFILE_TASK in
  export) grep -q "A semicolon" && echo "name;email" > export.csv ;;
  manual) grep "Never export" > manual.txt ;;
esac
