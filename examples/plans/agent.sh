#!/bin/sh
# Stands in for a coding agent.
echo done > "$LOOPFILE_TASK.txt"
