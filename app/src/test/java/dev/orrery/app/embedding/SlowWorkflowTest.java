package dev.orrery.app.embedding;

import static dev.orrery.rest.support.Futures.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cancels while a workflow's own code runs, on real threads. */
class SlowWorkflowTest {
  @TempDir Path folder;

  private final CountDownLatch asked = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);

  private interface Wait {
    void run() throws InterruptedException;
  }

  private Orrery open(Wait wait) throws IOException {
    Workflow slow =
        new Workflow() {
          @Override
          public String name() {
            return "slow";
          }

          @Override
          public boolean isPure() {
            return false;
          }

          @Override
          public Next next(WorkflowContext context) {
            asked.countDown();
            try {
              wait.run();
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            }
            Schedule.Builder schedule = Schedule.builder();
            schedule.add(
                context.layout().instancesOf("app").get(0).id(),
                List.of(Step.set(InstanceState.STARTED)));
            return Next.phase("too late", schedule.build());
          }

          @Override
          public void release(String executionId) {
            released.countDown();
          }
        };
    Path main =
        Files.writeString(
            folder.resolve("blueprint.yaml"),
            """
            tosca_definitions_version: cloudify_dsl_1_3
            imports: [cloudify/types/types.yaml]
            node_templates: {app: {type: cloudify.nodes.Root}}
            """);
    Orrery orrery =
        Orrery.builder().storage(Storages.inFolder(folder.resolve("data"))).workflow(slow).build();
    await(
        orrery
            .deployments()
            .apply("demo", new Bundle(main, new TreeMap<>()), Arguments.none(), "me"));
    return orrery;
  }

  private String start(Orrery orrery) throws InterruptedException {
    String id = await(orrery.executions().start(ExecutionRequest.of("demo", "slow", "me"))).id();
    asked.await();
    return id;
  }

  @Test
  void aCancelInterruptsTheCodeAndDropsItsAnswer() throws Exception {
    try (Orrery orrery = open(() -> new CountDownLatch(1).await())) {
      String id = start(orrery);

      await(orrery.executions().cancel(id, Cancellation.CANCEL, "me"));

      assertThat(await(orrery.executions().drive(id)).status())
          .isEqualTo(ExecutionStatus.CANCELLED);
      assertThat(await(orrery.deployments().instances("demo")).get(0).state())
          .isEqualTo(InstanceState.UNINITIALIZED);
      released.await();
    }
  }

  @Test
  void onlyAForcedCancelEndsCodeThatWillNotStop() throws Exception {
    Semaphore stuck = new Semaphore(0);
    try (Orrery orrery = open(stuck::acquireUninterruptibly)) {
      String id = start(orrery);
      assertThat(await(orrery.executions().cancel(id, Cancellation.CANCEL, "me")).status())
          .isEqualTo(ExecutionStatus.CANCELLING);

      await(orrery.executions().cancel(id, Cancellation.FORCE, "me"));

      assertThat(await(orrery.executions().drive(id)).status())
          .isEqualTo(ExecutionStatus.CANCELLED);
    } finally {
      stuck.release();
    }
  }
}
