package dev.orrery.app;

import dev.orrery.app.server.Served;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs the tests of commands a second time, against a server, when {@code orrery.tests.via} says
 * so, as in CI. A test that is tagged {@code own-folder} looks at the data folder or the process,
 * and is left out then.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("commands")
@ExtendWith(BothWays.Clearing.class)
@interface BothWays {
  /** Stops the servers that a test's desks have started. */
  final class Clearing implements AfterEachCallback {
    static final Queue<Served> OPEN = new ConcurrentLinkedQueue<>();

    @Override
    public void afterEach(ExtensionContext context) {
      closeServers();
    }

    static void closeServers() {
      while (!OPEN.isEmpty()) {
        OPEN.remove().close();
      }
    }
  }
}
