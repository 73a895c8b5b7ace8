package botchat;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs every test. Its argument is the service's address, and BOTCHAT_TOKEN has its token. */
final class Tests {
    interface Body {
        void run() throws Exception;
    }

    private static int passedCount;
    private static int failedCount;

    private Tests() {}

    public static void main(String[] args) {
        OfflineTests.run();
        Service service = new Service(args[0], System.getenv("BOTCHAT_TOKEN"));
        new ServiceTests(service).run();
        new MessageTests(service).run();
        System.out.println(passedCount + " passed, " + failedCount + " failed");
        System.exit(failedCount == 0 ? 0 : 1);
    }

    static void test(String name, Body body) {
        try {
            body.run();
            passedCount++;
            System.out.println("ok    " + name);
        } catch (Exception | AssertionError failure) {
            failedCount++;
            System.out.println("FAIL  " + name);
            failure.printStackTrace(System.out);
        }
    }

    static void equal(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("expected " + expected + ", but got " + actual);
        }
    }

    static void until(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(20)) {
                throw new AssertionError("timed out waiting for " + what);
            }
            Thread.sleep(5);
        }
    }
}
