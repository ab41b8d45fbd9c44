/** Usage: THREADS STEPS [bare]. Each step changes a counter under a lock. */
final class Cost {
  // state free: guard=this
  private long free;

  private synchronized void captured(int worker) {
    // step add: commit actor=worker operation=$call observe=free
    free += worker;
  }

  private synchronized void bare(int worker) {
    // step bare:
    this.free += worker;
  }

  public static void main(String[] arguments) throws InterruptedException {
    Thread[] threads = new Thread[Integer.parseInt(arguments[0])];
    int steps = Integer.parseInt(arguments[1]) / threads.length;
    Cost cost = new Cost();
    java.util.function.IntConsumer step = arguments.length > 2 ? cost::bare : cost::captured;
    cost.captured(0);
    for (int i = 0; i < threads.length; i++) {
      int worker = i;
      threads[i] = new Thread(() -> {
        for (int done = 0; done < steps; done++) {
          step.accept(worker);
        }
      });
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    rules_formal.Recorder.complete();
  }
}
