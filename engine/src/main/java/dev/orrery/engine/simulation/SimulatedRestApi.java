package dev.orrery.engine.simulation;

import com.typesafe.config.Config;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.spi.rest.RestApi;
import dev.orrery.spi.rest.RestApiProvider;
import dev.orrery.spi.rest.RestCaller;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import dev.orrery.spi.storage.Documents;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;

/**
 * The REST API of a simulated engine. Its routes block until the engine answers, and there is no
 * other thread, so each call of theirs turns the loop until it has its answer.
 */
final class SimulatedRestApi implements RestApi {
  private final EventLoop loop;
  private final BooleanSupplier down;
  private final RestApi routes;

  SimulatedRestApi(
      Orrery engine, Documents documents, Config settings, EventLoop loop, BooleanSupplier down) {
    this.loop = loop;
    this.down = down;
    routes =
        ServiceLoader.load(RestApiProvider.class)
            .findFirst()
            .orElseThrow(
                () -> Refusal.unsupported("the REST client needs orrery-rest on the class path"))
            .open(waiting(Orrery.class, engine), documents, settings);
  }

  @Override
  public RestResponse answer(RestRequest request, RestCaller caller) {
    RestResponse response = routes.answer(request, caller);
    // What an engine has answered as it died, no script would hear.
    if (down.getAsBoolean()) {
      throw DeploymentClient.closed();
    }
    return response;
  }

  private <T> T waiting(Class<T> service, Object target) {
    return service.cast(
        Proxy.newProxyInstance(
            service.getClassLoader(),
            new Class<?>[] {service},
            (proxy, method, arguments) -> {
              try {
                return waitedFor(method, method.invoke(target, arguments));
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            }));
  }

  private Object waitedFor(Method method, Object result) {
    if (result instanceof CompletionStage<?> stage) {
      CompletableFuture<?> answer = stage.toCompletableFuture();
      loop.runUntil(() -> answer.isDone() || down.getAsBoolean());
      return answer.isDone() ? answer : CompletableFuture.failedFuture(DeploymentClient.closed());
    }
    boolean isService =
        method.getDeclaringClass() == Orrery.class && method.getReturnType().isInterface();
    return isService ? waiting(method.getReturnType(), result) : result;
  }
}
