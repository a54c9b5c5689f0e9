package dev.orrery.engine.service;

import dev.orrery.api.Blueprints;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Executions;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.RequestedBy;
import dev.orrery.api.Requester;
import dev.orrery.api.Secrets;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.engine.deployment.Principal;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The engine as embedders and users get it: whatever name they ask in becomes a {@link
 * Principal.User}'s. Only the engine itself and plugins, which ask for a deployment, bypass this.
 *
 * @param user stands in for every name, in a view that {@link Orrery#as} gave
 */
public record UserFacade(Object target, Optional<String> user) implements InvocationHandler {
  private static final Set<Class<?>> SERVICES =
      Set.of(
          Blueprints.class,
          Deployments.class,
          Executions.class,
          Plugins.class,
          Schedules.class,
          Secrets.class);

  public static Orrery of(Orrery engine) {
    return (Orrery) wrap(Orrery.class, engine, Optional.empty());
  }

  private static Object wrap(Class<?> type, Object target, Optional<String> user) {
    return Proxy.newProxyInstance(
        type.getClassLoader(), new Class<?>[] {type}, new UserFacade(target, user));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getReturnType() == Orrery.class && arguments != null) {
      Requester by =
          arguments[0] instanceof String name ? Requester.named(name) : (Requester) arguments[0];
      String author = asUser(by.name());
      return wrap(Orrery.class, ((Orrery) target).as(by.withName(author)), Optional.of(author));
    }
    for (int i = 0; arguments != null && i < arguments.length; i++) {
      if (arguments[i] instanceof String name
          && method.getParameters()[i].isAnnotationPresent(RequestedBy.class)) {
        arguments[i] = asUser(name);
      } else if (arguments[i] instanceof DeploymentRequest request) {
        arguments[i] = request.withRequestedBy(asUser(request.requestedBy()));
      } else if (arguments[i] instanceof ExecutionRequest request) {
        arguments[i] = request.withRequestedBy(asUser(request.requestedBy()));
      } else if (arguments[i] instanceof UpdateRequest request) {
        arguments[i] = request.withRequestedBy(asUser(request.requestedBy()));
      } else if (arguments[i] instanceof InstanceEdit edit) {
        arguments[i] = edit.withRequestedBy(asUser(edit.requestedBy()));
      } else if (arguments[i] == proxy) {
        arguments[i] = target; // So that it equals itself.
      }
    }
    try {
      Object result = method.invoke(target, arguments);
      return SERVICES.contains(method.getReturnType())
          ? wrap(method.getReturnType(), result, user)
          : result;
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private String asUser(String name) {
    return new Principal.User(user.orElse(name)).name();
  }
}
