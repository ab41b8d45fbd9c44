param clients: int;

fun SetUp(flaw: tFlaw, count: int) {
  var server: Server;
  server = new Server(flaw);
  while (count > 0) {
    new Client((server = server, rounds = 2));
    count = count - 1;
  }
}

machine Sound {
  start state Init {
    entry { SetUp(NONE, clients); }
  }
}

machine Eager {
  start state Init {
    entry { SetUp(GRANTS_A_HELD_LOCK, 2); }
  }
}

machine Forgetful {
  start state Init {
    entry { SetUp(FORGETS_WAITERS, 2); }
  }
}

module Lock = { Server, Client };

test param (clients in [2, 3]) tcSound [main = Sound]: assert MutualExclusion, EveryoneIsServed in (union Lock, { Sound });

test tcEager [main = Eager]: assert MutualExclusion in (union Lock, { Eager });

test tcForgetful [main = Forgetful]: assert EveryoneIsServed in (union Lock, { Forgetful });
