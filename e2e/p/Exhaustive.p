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

// PEx also writes both of these lists as [a, b, c].
machine Lists {
  var words: seq[string];
  start state Init {
    entry {
      if ($) { words += (0, "a, b"); words += (1, "c"); } else { words += (0, "a"); words += (1, "b, c"); }
      send this, eStart;
    }
    on eStart do { send this, eGo; }
    on eGo do { assert (words[0] == "a") != (bad == 1), "the bad list"; }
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
test param (bad in [1, 12]) tcLists [main = Lists]: { Lists };
