// Both speak of one lock. A log of many locks is checked lock by lock.

spec MutualExclusion observes eGrant, eRelease {
  var holder: machine;

  start state Watching {
    on eGrant do (claim: tClaim) {
      assert holder == null, format("{0} got the lock while {1} holds it", claim.client, holder);
      holder = claim.client;
    }
    on eRelease do (claim: tClaim) {
      assert holder == claim.client, format("{0} released a lock that it does not hold", claim.client);
      holder = default(machine);
    }
  }
}

spec EveryoneIsServed observes eAcquire, eGrant {
  var waiting: set[machine];

  start cold state Served {
    on eAcquire goto Waiting with Ask;
  }

  hot state Waiting {
    on eAcquire do Ask;
    on eGrant do (claim: tClaim) {
      waiting -= claim.client;
      if (sizeof(waiting) == 0) {
        goto Served;
      }
    }
  }

  fun Ask(claim: tClaim) {
    waiting += (claim.client);
  }
}
