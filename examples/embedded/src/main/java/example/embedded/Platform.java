package example.embedded;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundles;
import dev.orrery.persistence.api.Storages;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** An application with an engine inside. */
public final class Platform implements AutoCloseable {
  private static final String CALLER = "platform";

  private final Orrery orrery;

  public Platform(Path data) {
    orrery =
        Orrery.builder()
            .storage(Storages.inFolder(data))
            .config(ConfigFactory.parseString("orrery.imports.allowed-urls = []"))
            .plugin(new Queues())
            .workflow(new DrainInTurn())
            .build();
  }

  Orrery engine() {
    return orrery;
  }

  /** Gives a customer its queues, and says where they are. Asking twice installs once. */
  public CompletionStage<String> provision(String customer) {
    BlueprintSource source = Bundles.open(Path.of("blueprint"), Optional.empty());
    return orrery
        .deployments()
        .apply(customer, source.bundle(), Arguments.none(), CALLER)
        .whenComplete((created, failure) -> source.close())
        .thenCompose(created -> run(customer, "install", "provision"))
        .thenCompose(ended -> orrery.deployments().outputs(customer))
        .thenApply(outputs -> outputs.values().get("addresses").orElseThrow().display());
  }

  /** Drains a customer's queues, once for each ticket. */
  public CompletionStage<ExecutionInfo> drain(String customer, String ticket) {
    return run(customer, "drain_in_turn", ticket);
  }

  private CompletionStage<ExecutionInfo> run(String deployment, String workflow, String key) {
    return orrery
        .executions()
        .start(ExecutionRequest.of(deployment, workflow, CALLER).withIdempotencyKey(key))
        .thenCompose(started -> orrery.executions().drive(started.id()));
  }

  @Override
  public void close() {
    orrery.close();
  }
}
