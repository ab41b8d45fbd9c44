#!/bin/bash
# A dial with $1 positions. It needs nothing but the shell.
while read -r message; do
  case $message in
    *'"action":"Up"'*) position=$(((position + 1) % ${1:-5})) ;;
    *'"action"'*) position=0 ;;
    *) continue ;;
  esac
  echo "{\"proto_step\": \"report_state\", \"state\": {\"position\": $position}}"
done
