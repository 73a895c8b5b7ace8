package botchat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs every test. Its arguments are the service's binary and an empty folder. */
final class Tests {
    interface Body {
        void run() throws Exception;
    }

    private static int passedCount;
    private static int failedCount;

    private Tests() {}

    public static void main(String[] args) throws IOException {
        OfflineTests.run();
        try (Service service = new Service(args[0], Path.of(args[1]))) {
            new ServiceTests(service).run();
            new MessageTests(service).run();
            new DeliveryTests(service).run();
            new AckTests(service).run();
        }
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
