// The dispatcher as a service. With messages in place of a lock, a cancellation can cross its job's completion.

type tJob = (id: int, cost: int);

event eSubmit: tJob;
event eCancel: int;
event eRun: tJob;
event eFinished: int;
event eClose;

// For the specs.
event eBalance: (missing: int, jobs: int);
event eStopped;

machine Dispatcher {
  var credits: int;
  var free: int;
  var queued: seq[tJob];
  var running: map[int, int];
  var worker: Worker;
  var open: bool;
  // The controls turn this off.
  var refundsInFull: bool;

  start state Init {
    entry (given: (credits: int, refundsInFull: bool)) {
      credits = given.credits;
      free = credits;
      open = true;
      refundsInFull = given.refundsInFull;
      worker = new Worker(this);
      goto Serving;
    }
  }

  state Serving {
    on eSubmit do (job: tJob) {
      if (open && job.cost <= free) {
        free = free - job.cost;
        queued += (sizeof(queued), job);
      }
      Proceed();
    }
    on eCancel do (id: int) {
      Withdraw(id);
      Proceed();
    }
    on eFinished do (id: int) {
      free = free + running[id];
      running -= id;
      Proceed();
    }
    on eClose do {
      open = false;
      Proceed();
    }
  }

  // A job that is running, or has finished meanwhile, is left alone.
  fun Withdraw(id: int) {
    var index: int;
    while (index < sizeof(queued)) {
      if (queued[index].id == id) {
        if (refundsInFull) {
          free = free + queued[index].cost;
        } else {
          free = free + 1;
        }
        queued -= index;
        return;
      }
      index = index + 1;
    }
  }

  fun Proceed() {
    if (sizeof(running) == 0 && sizeof(queued) > 0) {
      running[queued[0].id] = queued[0].cost;
      send worker, eRun, queued[0];
      queued -= 0;
    }
    announce eBalance, (missing = credits - free, jobs = sizeof(queued) + sizeof(running));
    if (!open && free == credits) {
      announce eStopped;
    }
  }
}

machine Worker {
  var dispatcher: Dispatcher;

  start state Working {
    entry (given: Dispatcher) {
      dispatcher = given;
    }
    on eRun do (job: tJob) {
      send dispatcher, eFinished, job.id;
    }
  }
}

spec NoLeak observes eBalance {
  start state Watching {
    on eBalance do (balance: (missing: int, jobs: int)) {
      assert balance.jobs > 0 || balance.missing == 0, format("{0} credits are missing, and no job holds them", balance.missing);
    }
  }
}

spec ShutdownEnds observes eClose, eStopped {
  start cold state Open {
    on eClose goto Draining;
  }

  hot state Draining {
    on eStopped goto Stopped;
  }

  cold state Stopped {
    ignore eStopped;
  }
}
