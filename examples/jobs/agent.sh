#!/bin/sh
# Stands in for a coding agent.
echo "Writing $LOOPFILE_TASK.html"
sleep 1
echo "<h1>$LOOPFILE_TASK</h1>" > "$LOOPFILE_TASK.html"
