import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/** Serves two customers at a time, and says goodbye once. */
final class Shop {
    private final Semaphore tills = new Semaphore(2);
    private final AtomicBoolean closed = new AtomicBoolean();
    private int served;

    void serve(Runnable customer) throws InterruptedException {
        tills.acquire();
        try {
            customer.run();
        } finally {
            tills.release();
        }
        synchronized (this) {
            served++;
        }
    }

    void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        sayGoodbye();
    }

    private synchronized void sayGoodbye() {
        System.out.println("Served " + served);
    }
}
