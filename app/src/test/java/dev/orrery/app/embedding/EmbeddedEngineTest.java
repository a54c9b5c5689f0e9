package dev.orrery.app.embedding;

import static dev.orrery.rest.support.Futures.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The engine embedded in another application's JVM. */
@Timeout(120)
class EmbeddedEngineTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins:
        cloud: {executor: central_deployment_agent, install: false}
      node_templates:
        app:
          type: cloudify.nodes.Root
          instances: {deploy: %d}
          interfaces: {cloudify.interfaces.lifecycle: {create: cloud.create}}
      """;
  private static final ExecutionRequest INSTALL = ExecutionRequest.of("demo", "install", "me");

  @TempDir Path folder;

  /** Creates once its gate is open. */
  private record Cloud(CountDownLatch called, CountDownLatch gate) implements Plugin {
    Cloud(boolean open) {
      this(new CountDownLatch(1), new CountDownLatch(open ? 0 : 1));
    }

    @Override
    public String name() {
      return "cloud";
    }

    @Override
    public Outcome run(Invocation invocation) throws InterruptedException {
      called.countDown();
      gate.await();
      return Outcome.done();
    }
  }

  /** Takes one event at a time. */
  private static final class Reader implements Flow.Subscriber<AuditEvent> {
    final BlockingQueue<AuditEvent> events = new LinkedBlockingQueue<>();
    final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

    List<Long> take(int count) throws InterruptedException {
      List<Long> positions = new ArrayList<>();
      while (positions.size() < count) {
        assertThat(events).as("events that were not asked for").isEmpty();
        subscription.join().request(1);
        positions.add(events.take().row().position());
      }
      return positions;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription.complete(given);
    }

    @Override
    public void onNext(AuditEvent event) {
      events.add(event);
    }

    @Override
    public void onError(Throwable thrown) {
      failure.complete(thrown);
    }

    @Override
    public void onComplete() {
      failure.complete(new AssertionError("it completed"));
    }
  }

  /** Notes what each call was given, without holding on to it. */
  private record RecordingPlugin(List<WeakReference<Object>> seen) implements Plugin {
    @Override
    public String name() {
      return "cloud";
    }

    @Override
    public Outcome run(Invocation invocation) {
      seen.add(new WeakReference<>(invocation));
      seen.add(new WeakReference<>(invocation.subject()));
      return Outcome.done();
    }
  }

  @Test
  void anEngineHoldsOnToNothingOfTheOperationsThatItRan() throws Exception {
    RecordingPlugin plugin = new RecordingPlugin(new CopyOnWriteArrayList<>());
    try (Orrery orrery = builder("data", plugin).build()) {
      await(orrery.executions().drive(install(orrery, 1)));
      for (int i = 0; i < 50; i++) {
        ExecutionRequest again = ExecutionRequest.of("demo", "reinstall", "me");
        await(orrery.executions().drive(await(orrery.executions().start(again)).id()));
      }

      assertThat(plugin.seen()).hasSize(102);
      OrreryProcess.await(
          () -> {
            System.gc();
            return plugin.seen().stream().allMatch(each -> each.refersTo(null));
          });
    }
  }

  private Orrery.Builder builder(String data, Plugin cloud) {
    return Orrery.builder().storage(Storages.inFolder(folder.resolve(data))).plugin(cloud);
  }

  private String install(Orrery orrery, int instances) throws IOException {
    Path main = Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT.formatted(instances));
    await(
        orrery
            .deployments()
            .apply("demo", new Bundle(main, new TreeMap<>()), Arguments.none(), "me"));
    return await(orrery.executions().start(INSTALL.withIdempotencyKey("first"))).id();
  }

  @Test
  void twoEnginesShareTheHostsActorSystemAndLeaveItRunning() throws Exception {
    ActorSystem<Void> host = ActorSystem.create(Behaviors.empty(), "host");
    Cloud held = new Cloud(false);
    try (Orrery staying = builder("one", held).actorSystem(host).build()) {
      String waiting = install(staying, 1);
      try (Orrery leaving = builder("two", new Cloud(true)).actorSystem(host).build()) {
        assertThat(await(leaving.executions().drive(install(leaving, 1))).status())
            .isEqualTo(ExecutionStatus.TERMINATED);
      }
      held.gate().countDown();

      assertThat(await(staying.executions().drive(waiting)).status())
          .isEqualTo(ExecutionStatus.TERMINATED);
    } finally {
      assertThat(host.getWhenTerminated().toCompletableFuture()).isNotDone();
      host.terminate();
      await(host.getWhenTerminated());
    }
  }

  @Test
  void closingLeavesNoThreadAndTheNextStartResumesWhatWasRunning() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Cloud held = new Cloud(false);
    String id;
    try (Orrery orrery = builder("data", held).build()) {
      id = install(orrery, 1);
      held.called().await();
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      // The JVM keeps pools of its own, such as the one that reaps processes.
      if (!before.contains(thread)
          && (thread.getName().startsWith("orrery") || !thread.isDaemon())) {
        thread.join();
      }
    }

    try (Orrery orrery = builder("data", new Cloud(true)).build()) {
      await(orrery.executions().whenIdle());

      assertThat(await(orrery.executions().get(id)).status()).isEqualTo(ExecutionStatus.TERMINATED);
      assertThat(install(orrery, 1)).as("the execution of a repeated key").isEqualTo(id);
    }
  }

  @Test
  void eventsComeOnDemandAndGoOnFromAPositionWithNoneLostOrRepeated() throws Exception {
    Reader live = new Reader();
    List<Long> positions = new ArrayList<>();
    try (Orrery orrery = builder("data", new Cloud(true)).build()) {
      orrery.activities().events("demo", 0).subscribe(live);
      String id = install(orrery, 400);
      positions.addAll(live.take(1_200));
      await(orrery.executions().drive(id));
    }
    assertThat(live.failure.join()).hasMessageContaining("closed");

    try (Orrery orrery = builder("data", new Cloud(true)).build()) {
      List<Long> all = new ArrayList<>();
      await(orrery.audit("demo")).rows(row -> all.add(row.position()));
      Reader later = new Reader();
      orrery.activities().events("demo", positions.get(positions.size() - 1)).subscribe(later);
      positions.addAll(later.take(all.size() - positions.size()));

      assertThat(positions).isEqualTo(all);
    }
  }
}
