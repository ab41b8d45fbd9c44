// Test cases for PEx.

event eGo;
event eStart;

spec Finishes observes eStart {
  start cold state Idle { on eStart goto Busy; }
  hot state Busy {}
}

// PEx's own key for a state is the same for both choices.
machine Twins {
  var a: int;
  var b: int;
  start state Init {
    entry {
      if ($) { a = 1; b = 23; } else { a = 12; b = 3; }
      send this, eStart;
    }
    on eStart do { send this, eGo; }
    on eGo do { assert a != bad, "the bad twin"; }
  }
}

machine Starter {
  start state Init {
    entry { announce eStart; }
  }
}

machine Endless {
  start state Init {
    entry { send this, eGo; }
    on eGo do { send this, eGo; }
  }
}

param bad: int;

test param (bad in [1, 12]) tcTwins [main = Twins]: { Twins };
test tcStarter [main = Starter]: assert Finishes in { Starter };
test tcEndless [main = Endless]: { Endless };
