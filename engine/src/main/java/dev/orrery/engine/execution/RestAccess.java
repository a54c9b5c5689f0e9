package dev.orrery.engine.execution;

import dev.orrery.api.Caller;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Principal;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.spi.rest.RestApi;
import dev.orrery.spi.rest.RestCaller;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import dev.orrery.spi.storage.Catalog;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends an execution's REST requests in the name of the user whom it runs for. */
public final class RestAccess {
  private final Catalog catalog;
  private final Supplier<RestApi> opener;
  private final Queue<OpenRequest> open = new ConcurrentLinkedQueue<>();
  private @Nullable RestApi api;

  private record OpenRequest(Caller caller, String method, List<String> path) {}

  /** Opens the API on the first request, since most executions make none. */
  public RestAccess(Catalog catalog, Supplier<RestApi> opener) {
    this.catalog = catalog;
    this.opener = opener;
  }

  /** The same as the next, for an instance's operation. */
  public RestResponse answer(
      Caller caller, RestRequest request, String executionId, RetryPolicy retries) {
    var opened = new OpenRequest(caller, request.method(), request.path());
    open.add(opened);
    try {
      return answer(request, executionId, retries);
    } finally {
      open.remove(opened);
    }
  }

  /** The instances that are changing a secret now. Their requests name only a user. */
  public Set<Caller> writersOf(String secret) {
    return open.stream()
        .filter(each -> !each.method().equalsIgnoreCase("GET"))
        .filter(each -> Collections.indexOfSubList(each.path(), List.of("secrets", secret)) >= 0)
        .map(OpenRequest::caller)
        .collect(Collectors.toSet());
  }

  /** It blocks. */
  public RestResponse answer(RestRequest request, String executionId, RetryPolicy retries) {
    ExecutionInfo execution =
        catalog
            .execution(executionId)
            .orElseThrow(
                () ->
                    Refusal.conflict(
                        "the REST client cannot be used before the execution has started"));
    return answer(request, execution, retries);
  }

  /** The same, also for an execution that is no longer listed. */
  public RestResponse answer(RestRequest request, ExecutionInfo execution, RetryPolicy retries) {
    return api()
        .answer(
            request,
            new RestCaller(
                userOf(execution),
                execution.deploymentId(),
                execution.id(),
                retries.limit(),
                retries.interval()));
  }

  private synchronized RestApi api() {
    if (api == null) {
      api = opener.get();
    }
    return api;
  }

  private String userOf(ExecutionInfo execution) {
    return execution
        .causedBy()
        .flatMap(catalog::execution)
        .map(this::userOf)
        .orElseGet(() -> userBehind(execution.createdBy(), new HashSet<>()));
  }

  /** A schedule acts for its author, and a deployment for whoever created it. */
  private String userBehind(String name, Set<String> seen) {
    Principal principal = Principal.named(name);
    if (principal instanceof Principal.OfSchedule schedule) {
      return schedule.createdBy();
    }
    return principal
        .deploymentId()
        .filter(seen::add)
        .flatMap(catalog::deployment)
        .map(deployment -> userBehind(deployment.createdBy(), seen))
        .orElse(name.replace('/', ':'));
  }
}
