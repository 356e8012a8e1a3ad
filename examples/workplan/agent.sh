#!/bin/sh
# Stands in for a coding agent: it plans when it is asked to, and otherwise does its task.
case $LOOPFILE_TASK in
  "")
    loopfile init --title Ledger
    loopfile add "Write the opening balance" --check 'grep -qx 1000 balance.txt'
    loopfile add "Write the entries" --depends-on T-01 --check 'test -s credits.txt && test -s debits.txt'
    loopfile add "Explain the format" --depends-on T-02
    ;;
  T-01) echo 1000 > balance.txt && loopfile finish T-01 --note "Each file has one amount a line, in cents" ;;
  credits | debits) echo 250 > "$LOOPFILE_TASK.txt" ;;
  # The first task's lesson has reached this prompt.
  T-03) grep "one amount a line" > README.txt ;;
esac
