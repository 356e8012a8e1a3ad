#!/bin/sh
# Stands in for a coding agent. A page can be written only once its folder is there.
case $1 in
  US-003) mkdir site ;;
  *) echo "<h1>$1</h1>" > "site/$1.html" ;;
esac
