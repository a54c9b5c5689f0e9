package dev.orrery.engine.composition;

import dev.orrery.api.Caller;
import dev.orrery.api.Dependency;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Orrery;
import dev.orrery.engine.dependency.DependencyRules;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentGateway;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.execution.RestAccess;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Neighbour;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives attempts their way to other deployments. */
public record DeploymentAccessFactory(
    Orrery engine,
    DeploymentGateway gateway,
    ProducerReader producers,
    DependencyRules dependencies,
    WorkflowRegistry workflows,
    RestAccess rest)
    implements Function<OperationInvocation, Neighbourhood> {

  @Override
  public Neighbourhood apply(OperationInvocation call) {
    return new DeploymentAccess(call);
  }

  private final class DeploymentAccess implements Neighbourhood {
    private final OperationInvocation call;

    DeploymentAccess(OperationInvocation call) {
      this.call = call;
    }

    @Override
    public Caller caller() {
      return new Caller(call.deploymentId(), call.resolved().ref().runnerId());
    }

    @Override
    public <T> T call(Function<Orrery, CompletionStage<T>> request) throws InterruptedException {
      return call.await(request.apply(engine.as(caller().name())));
    }

    @Override
    public RestResponse rest(RestRequest request) {
      return rest.answer(caller(), request, call.executionId(), call.context().retries());
    }

    @Override
    public Neighbour find(String deploymentId) throws InterruptedException {
      return call.await(gateway.call(() -> producers.find(deploymentId)));
    }

    @Override
    public void subscribe(
        String producerId, Dependency.Kind kind, List<Mirror> mirrors, Optional<String> onChange)
        throws InterruptedException {
      onChange.ifPresent(
          workflow ->
              workflows.resolve(
                  call.resolved().layout().plan(),
                  call.evaluator(),
                  ExecutionRequest.of(call.deploymentId(), workflow, caller().name()),
                  call.context().secrecy()));
      OperationRef operation = call.resolved().ref();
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
      Subscription filled = call.await(gateway.call(() -> filled(checked(wanted))));
      call.await(
          gateway
              .submit(
                  call.deploymentId(), () -> Optional.of(new DeploymentChange.Subscribe(filled)))
              // Of two that close a cycle at the same moment, one sees it only now.
              .thenCompose(journaled -> gateway.call(() -> checked(wanted))));
      RuntimeProperties own = call.subject().runner().runtimeProperties();
      for (int i = 0; i < mirrors.size(); i++) {
        own.set(mirrors.get(i).property(), filled.values().get(i));
      }
    }

    private Subscription checked(Subscription wanted) {
      dependencies.requireNoCycle(call.deploymentId(), wanted.producerId());
      return wanted;
    }

    private Subscription filled(Subscription wanted) {
      if (wanted.mirrors().isEmpty()) {
        return wanted;
      }
      String id = wanted.producerId();
      ProducerReader.Reading reading =
          producers.read(id, call.deploymentId()).orElseThrow(() -> Deployment.missing(id));
      return wanted.given(wanted.mirrors().stream().map(reading::valueOf).toList(), reading.seal());
    }

    @Override
    public ExecutionInfo run(ExecutionRequest request) throws InterruptedException {
      ExecutionRequest part =
          ChildExecutionRunner.partOf(call.executionId(), call.context().retries(), request)
              .withIdempotencyKey(call.idempotencyKey() + "/" + request.workflowId());
      return call(orrery -> orrery.executions().start(part));
    }
  }
}
