package example.embedded;

import static dev.orrery.testkit.RunAssert.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlatformTest {
  private final Simulation installed =
      Simulation.of(Path.of("blueprint/blueprint.yaml"))
          .plugin(new Queues())
          .workflow(new DrainInTurn())
          .after("install");

  @Test
  void aCustomerGetsItsQueuesOnce(@TempDir Path data) {
    try (Platform platform = new Platform(data)) {
      String addresses = platform.provision("acme").toCompletableFuture().join();

      assertEquals("[\"queue:1\",\"queue:2\",\"queue:3\"]", addresses);
      assertEquals(addresses, platform.provision("acme").toCompletableFuture().join());
      assertEquals(
          ExecutionStatus.TERMINATED,
          platform.drain("acme", "ticket-1").toCompletableFuture().join().status());
    }
  }

  @Test
  void aSlowQueueHoldsBackTheNext() {
    SimulatedRun run =
        installed
            .retries(5, Duration.ofMinutes(10))
            .on("queue#2", "maintenance.drain", Script.failTimes(2).thenSucceed())
            .execute("drain_in_turn");

    assertThat(run)
        .succeeded()
        .ranInOrder("queue#2.maintenance.drain", "queue#3.maintenance.drain");
  }

  @Test
  void aCrashAtAnyPointChangesNothing() {
    assertEquals(List.of(), installed.sweep("drain_in_turn").deviations());
  }
}
