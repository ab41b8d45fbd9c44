#!/bin/bash
# Clamps its input to between 0 and its argument.
while read -r line; do
  x=${line##* }
  x=${x%%\}*}
  echo "{\"result\": $((x < 0 ? 0 : x > $1 ? $1 : x))}"
done
