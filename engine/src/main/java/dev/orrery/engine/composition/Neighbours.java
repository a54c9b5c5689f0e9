package dev.orrery.engine.composition;

import dev.orrery.api.Caller;
import dev.orrery.api.Dependency;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Orrery;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Request;
import dev.orrery.engine.deployment.Requests;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.operation.Call;
import dev.orrery.engine.workflow.Workflows;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Neighbour;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives attempts their way to other deployments. */
public record Neighbours(
    Orrery engine,
    Requests requests,
    Producers producers,
    Dependencies dependencies,
    Workflows workflows)
    implements Function<Call, Neighbourhood> {

  @Override
  public Neighbourhood apply(Call call) {
    return new Around(this, call);
  }

  private record Around(Neighbours all, Call call) implements Neighbourhood {
    @Override
    public Caller caller() {
      return new Caller(call.deploymentId(), call.site().ref().runnerId());
    }

    @Override
    public <T> T call(Function<Orrery, CompletionStage<T>> request) throws InterruptedException {
      return call.await(request.apply(all.engine));
    }

    @Override
    public Neighbour find(String deploymentId) throws InterruptedException {
      return call.await(all.requests.call(() -> all.producers.find(deploymentId)));
    }

    @Override
    public void subscribe(
        String producerId, Dependency.Kind kind, List<Mirror> mirrors, Optional<String> onChange)
        throws InterruptedException {
      onChange.ifPresent(
          workflow ->
              all.workflows.resolve(
                  call.site().layout().plan(),
                  call.evaluator(),
                  ExecutionRequest.of(call.deploymentId(), workflow, caller().name()),
                  call.stage().secrecy()));
      OperationRef operation = call.site().ref();
      List<String> holders =
          Stream.concat(Stream.of(operation.runnerId()), operation.otherEndId().stream()).toList();
      Subscription wanted =
          new Subscription(
              producerId,
              kind,
              holders,
              List.copyOf(mirrors),
              List.of(),
              Optional.empty(),
              onChange,
              Optional.of(call.life()));
      Subscription filled = call.await(all.requests.call(() -> filled(checked(wanted))));
      call.await(
          all.requests
              .submit(call.deploymentId(), () -> Optional.of(new Request.Subscribe(filled)))
              // Of two that close a cycle at the same moment, one sees it only now.
              .thenCompose(journaled -> all.requests.call(() -> checked(wanted))));
      RuntimeProperties own = call.subject().runner().runtimeProperties();
      for (int i = 0; i < mirrors.size(); i++) {
        own.set(mirrors.get(i).property(), filled.values().get(i));
      }
    }

    private Subscription checked(Subscription wanted) {
      all.dependencies.requireNoCycle(call.deploymentId(), wanted.producerId());
      return wanted;
    }

    private Subscription filled(Subscription wanted) {
      if (wanted.mirrors().isEmpty()) {
        return wanted;
      }
      String id = wanted.producerId();
      Producers.Reading reading =
          all.producers.read(id, call.deploymentId()).orElseThrow(() -> Deployment.missing(id));
      return wanted.given(wanted.mirrors().stream().map(reading::valueOf).toList(), reading.seal());
    }

    @Override
    public ExecutionInfo run(ExecutionRequest request) throws InterruptedException {
      ExecutionRequest part =
          Offspring.partOf(call.executionId(), call.stage().retries(), request)
              .withIdempotencyKey(call.idempotencyKey() + "/" + request.workflowId());
      return call(engine -> engine.executions().start(part));
    }
  }
}
