/** Limits how many jobs run at once. */
final class Pool {
  private final Object lock = new Object();
  private int free = 2;
  private int lastUser;

  /** A job is cancelled by an interrupt, which makes it throw. */
  void run(int worker, Runnable job) throws InterruptedException {
    try (Permit permit = take(worker)) {
      job.run();
    }
  }

  private int available() throws InterruptedException {
    synchronized (lock) {
      while (free == 0) {
        lock.wait();
      }
      return free;
    }
  }

  private Permit take(int worker) throws InterruptedException {
    while (true) {
      int seen = available();
      synchronized (lock) {
        if (free == seen) {
          free = seen - 1;
          return new Permit(worker);
        }
      }
    }
  }

  private void release(int worker) {
    synchronized (lock) {
      free++;
      lastUser = worker;
      lock.notifyAll();
    }
  }

  private final class Permit implements AutoCloseable {
    private final int worker;

    Permit(int worker) {
      this.worker = worker;
    }

    @Override
    public void close() {
      release(worker);
    }
  }
}
