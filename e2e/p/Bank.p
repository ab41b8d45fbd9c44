// Specs for logs, with a payload of every type.

enum tKind { CHEQUE = 1, CASH = 7 }

type tAll = (flag: bool, big: int, ratio: float, text: string, kind: tKind, who: machine, what: event, pair: (int, string),
  list: seq[int], members: set[machine], table: map[int, string], anything: any);

event eLimit: int;
event eOpen;
event eSpend: (amount: int);
event eClose;
event eAll: tAll;

param fee: int;

spec WithinLimit observes eLimit, eSpend {
  var left: int;
  start state Watching {
    on eLimit do (limit: int) { left = limit; }
    on eSpend do (spent: (amount: int)) {
      print "spending";
      left = left - spent.amount - fee;
      assert left >= 0, "overdrawn";
    }
  }
}

spec Closes observes eOpen, eClose {
  start cold state Closed {
    on eOpen goto Open;
  }
  hot state Open {
    on eClose goto Closed;
  }
}

spec ReadsAll observes eAll {
  start state Watching {
    on eAll do (all: tAll) {
      assert all.flag && all.big / 65536 == 65536 && all.ratio == 0.5 && all.text == "é";
      assert all.kind == CASH && all.what == eOpen && all.pair == (1, "a") && all.list[1] == 5;
      assert all.who in all.members && sizeof(all.members) == 2 && all.table[3] == "c" && all.anything == (x = 1,);
    }
  }
}
