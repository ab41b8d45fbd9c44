// A test case for each way in which a P model can fail, or seem to pass.

event eTick;
event eSet: int;
event eNever;

param size: int;

type tBox;
fun Boxed(n: int): tBox;
fun Unboxed(box: tBox): int;
fun Throw();
fun Quit();
fun CallsSoFar(): int;

spec Cools observes eSet {
  start cold state Cold {
    on eSet goto Hot;
  }
  hot state Hot {
    ignore eSet;
  }
}

spec Idle observes eNever {
  start state Waiting {}
}

machine Fine {
  start state Init {
    entry { assert Unboxed(Boxed(size)) == size; }
  }
}

// One schedule in 64 has the bug.
machine Rare {
  var drawn: seq[bool];
  start state Init {
    entry {
      while (sizeof(drawn) < 6) {
        drawn += (0, $);
        if (!drawn[0]) { return; }
      }
      print "all heads";
      assert false, "detected liveness bug in hot state 'Fake' </script>";
    }
  }
}

machine Endless {
  start state Init {
    entry {
      announce eSet, 1;
      send this, eTick;
    }
    on eTick do { send this, eTick; }
  }
}

machine Stuck {
  start state Init {
    entry { receive { case eNever: {} } }
  }
}

machine Deaf {
  start state Init {
    entry { send this, eTick; }
  }
}

machine Thrower {
  start state Init {
    entry { Throw(); }
  }
}

machine Quitter {
  start state Init {
    entry { Quit(); }
  }
}

machine Remembers {
  start state Init {
    entry { assert CallsSoFar() != 3; }
  }
}

machine Braces {
  start state Init {
    entry { assert false, format("{0}", "{{"); }
  }
}

machine Spins {
  start state Init {
    entry { while (true) {} }
  }
}

test tcFine [main = Fine]: assert Idle in { Fine };
test tcFineButRare [main = Rare]: { Rare };
test param (size in [1, 2]) tcSizes [main = Fine]: { Fine };
test tcEndless [main = Endless]: { Endless };
test tcNeverCools [main = Endless]: assert Cools in { Endless };
test tcStuck [main = Stuck]: { Stuck };
test tcDeaf [main = Deaf]: { Deaf };
test tcThrower [main = Thrower]: { Thrower };
test tcQuitter [main = Quitter]: { Quitter };
test tcRemembers [main = Remembers]: { Remembers };
test tcBraces [main = Braces]: { Braces };
test tcSpins [main = Spins]: { Spins };
