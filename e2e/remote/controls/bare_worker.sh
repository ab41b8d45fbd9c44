#!/bin/bash
# Passes where the machine has no Java, no compiler, and none of the libraries that tools tend to take for granted.
set -euo pipefail

for program in java cc gcc ld cargo python3; do
  if command -v "$program"; then
    echo "found $program"
    exit 1
  fi
done
for directory in /lib /lib64 /usr /opt; do
  [[ -d $directory ]] || continue
  found=$(find "$directory" \( -name 'libjvm.*' -o -name 'libz.*' -o -name 'libstdc++*' -o -name 'libgcc_s*' \) -print -quit)
  if [[ -n $found ]]; then
    echo "found $found"
    exit 1
  fi
done
echo "java is absent"
