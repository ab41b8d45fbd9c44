#!/bin/bash
# Passes where test_hermetic.py's hostile settings really reach a test.
set -euo pipefail

fail() {
  echo "$1"
  exit 1
}

[[ $JAVA_TOOL_OPTIONS == *NoSuchOption* ]] || fail "JAVA_TOOL_OPTIONS is harmless"
[[ $(date --date=2000-01-01 +%B) == Ocak ]] || fail "the locale is not Turkish"
[[ $PWD == *" "* && $TEST_TMPDIR == *" "* ]] || fail "the path has no space"
[[ $(nproc) == 1 ]] || fail "there are several processors"
[[ -f $HOME/marker ]] || fail "the home directory is another one"
if (: >"$HOME/written"); then fail "the home directory is writable"; fi
# The calling test listens on this port.
if (: <>"/dev/tcp/127.0.0.1/$LISTENING_PORT"); then fail "the network is open"; fi
echo "the sandbox is hostile"
