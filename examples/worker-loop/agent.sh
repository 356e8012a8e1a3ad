#!/bin/sh
# Stands in for a coding agent, which heeds a reviewer's words in its prompt.
task=$(loopfile next --claim)
if grep -q "should be Save"; then echo Save; else echo OK; fi > "$task.txt"
loopfile finish "$task"
