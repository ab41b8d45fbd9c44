event ePing: int;

spec Positive observes ePing {
  start state Watching {
    on ePing do (n: int) { assert n > 0; }
  }
}

param first: int;

machine Pinger {
  start state Init {
    entry { announce ePing, first + choose(2); }
  }
}

test param (first in [0, 1]) tcPing [main = Pinger]: assert Positive in { Pinger };
