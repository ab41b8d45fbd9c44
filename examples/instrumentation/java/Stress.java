import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import rules_formal.Recorder;

/** Makes two workers race for a permit, and then runs many jobs on four, one of which is cancelled. */
final class Stress {
  private static final int JOBS = 25;
  private static final Pool POOL = new Pool();

  private Stress() {}

  private interface Work {
    void run(int worker) throws InterruptedException;
  }

  /** Runs each worker on a thread of its own, after all that {@code earlier} stands for. */
  private static List<Recorder.Handoff> together(int workers, List<Recorder.Handoff> earlier, Work work)
      throws Exception {
    List<Callable<Recorder.Handoff>> tasks = new ArrayList<>();
    for (int i = 1; i <= workers; i++) {
      int worker = i;
      tasks.add(() -> {
        earlier.forEach(Recorder::acceptHandoff);
        work.run(worker);
        return Recorder.captureHandoff();
      });
    }
    ExecutorService threads = Executors.newFixedThreadPool(workers);
    List<Future<Recorder.Handoff>> results = threads.invokeAll(tasks);
    threads.shutdown();
    List<Recorder.Handoff> handoffs = new ArrayList<>();
    for (Future<Recorder.Handoff> result : results) {
      handoffs.add(result.get());
    }
    return handoffs;
  }

  private static void cancel() {
    Thread.currentThread().interrupt();
    throw new CancellationException();
  }

  public static void main(String[] arguments) throws Exception {
    long seed = Long.parseLong(System.getenv().getOrDefault("FORMAL_SEED", "0"));
    Phaser bothLooked = new Phaser(2);
    Phaser bothHold = new Phaser(2);
    Recorder.setHook((step, point, actor) -> {
      if (bothLooked.getPhase() == 0) {
        bothLooked.arriveAndAwaitAdvance();
      }
    });
    List<Recorder.Handoff> raced = together(2, List.of(), worker -> POOL.run(worker, bothHold::arriveAndAwaitAdvance));
    together(4, raced, worker -> {
      for (int job = 0; job < JOBS; job++) {
        try {
          POOL.run(worker, worker == 1 + seed % 4 && job == seed % JOBS ? Stress::cancel : Thread::yield);
        } catch (CancellationException cancelled) {
          Thread.interrupted();
        }
      }
    });
    Recorder.complete();
  }
}
