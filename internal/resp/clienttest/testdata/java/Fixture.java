import java.util.Objects;

/** What the test tells the programs, and their assertions. */
abstract class Fixture {
    static final String HOST = System.getenv("REDIS_HOST");
    static final int PORT = Integer.parseInt(System.getenv("REDIS_PORT"));
    static final String PASSWORD = System.getenv("REDIS_PASSWORD");
    static final boolean ON_LAUREL = Boolean.parseBoolean(System.getenv("ON_LAUREL"));

    // A client's threads would keep a failed program alive.
    static {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
    }

    static void expect(Object got, Object want) {
        if (!Objects.equals(got, want)) {
            throw new AssertionError("got " + got + ", want " + want);
        }
    }

    /** Expects a call to fail with an error that gives the reason. */
    static void expectRefusal(String reason, Runnable call) {
        try {
            call.run();
        } catch (RuntimeException failure) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (String.valueOf(cause.getMessage()).contains(reason)) {
                    return;
                }
            }
            throw failure;
        }
        throw new AssertionError("no refusal that says: " + reason);
    }
}
