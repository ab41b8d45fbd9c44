// A server that lends one lock to its clients, in the order in which they asked.

type tClaim = (client: machine, lock: string);

event eAcquire: tClaim;
event eGrant: tClaim;
event eRelease: tClaim;

// The controls switch these on.
enum tFlaw { NONE, GRANTS_A_HELD_LOCK, FORGETS_WAITERS }

machine Server {
  var flaw: tFlaw;
  var waiting: seq[tClaim];

  start state Init {
    entry (given: tFlaw) {
      flaw = given;
      goto Free;
    }
  }

  state Free {
    on eAcquire do (claim: tClaim) {
      Grant(claim);
      goto Held;
    }
    ignore eRelease;
  }

  state Held {
    on eAcquire do Enqueue;
    on eRelease do Release;
  }

  /* @link {"bind":[{"id":"lock::enqueue",
                     "source":{"symbol":"Lock::acquire","tokens":"self.waiting.push_back(client);"}}]} */
  fun Enqueue(claim: tClaim) {
    if (flaw == GRANTS_A_HELD_LOCK) {
      Grant(claim);
    } else if (flaw != FORGETS_WAITERS) {
      waiting += (sizeof(waiting), claim);
    }
  }

  // @link {"bind":[{"id":"lock::release","source":{"symbol":"Lock::release"}}]}
  fun Release(claim: tClaim) {
    if (sizeof(waiting) == 0) {
      goto Free;
    }
    Grant(waiting[0]);
    waiting -= 0;
  }

  // @link {"bind":[{"id":"lock::grant","source":{"symbol":"Lock::grant"}}]}
  fun Grant(claim: tClaim) {
    send claim.client, eGrant, claim;
  }
}

machine Client {
  var server: Server;
  var rounds: int;

  start state Init {
    entry (given: (server: Server, rounds: int)) {
      server = given.server;
      rounds = given.rounds;
      goto Asking;
    }
  }

  state Asking {
    entry {
      send server, eAcquire, (client = this, lock = "printer");
    }
    on eGrant goto Holding;
  }

  state Holding {
    entry (claim: tClaim) {
      send server, eRelease, claim;
      rounds = rounds - 1;
      if (rounds > 0) {
        goto Asking;
      }
    }
  }
}
