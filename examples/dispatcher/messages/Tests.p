// Submits five jobs, cancels some, and closes.
fun Use(refundsInFull: bool) {
  var dispatcher: Dispatcher;
  var id: int;
  dispatcher = new Dispatcher((credits = 3, refundsInFull = refundsInFull));
  while (id < 5) {
    send dispatcher, eSubmit, (id = id, cost = 1 + choose(2));
    if ($) {
      send dispatcher, eCancel, choose(id + 1);
    }
    id = id + 1;
  }
  send dispatcher, eClose;
}

machine Sound {
  start state Init {
    entry { Use(true); }
  }
}

machine Leaky {
  start state Init {
    entry { Use(false); }
  }
}

module Service = { Dispatcher, Worker };

test tcSound [main = Sound]: assert NoLeak, ShutdownEnds in (union Service, { Sound });

test tcLeak [main = Leaky]: assert NoLeak in (union Service, { Leaky });

test tcEndlessShutdown [main = Leaky]: assert ShutdownEnds in (union Service, { Leaky });
