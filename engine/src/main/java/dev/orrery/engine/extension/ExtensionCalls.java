package dev.orrery.engine.extension;

import dev.orrery.spi.workflow.Workflow;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Calls a jar's plugin or workflow with the jar's class loader as the thread's, and names the jar
 * when it lacks a class.
 */
record ExtensionCalls(Object target, ExtensionJar jar) implements InvocationHandler {
  static <T> T to(Class<T> type, T target, ExtensionJar jar) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, new ExtensionCalls(target, jar)));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getName().equals("close")) {
      return null; // An engine and its simulations share a plugin, and the jar closes it.
    }
    if (method.getName().equals("equals") && arguments != null) {
      return proxy == arguments[0];
    }
    try (var unused = new ContextLoader(jar.loader())) {
      Object result = method.invoke(target, arguments);
      return result instanceof Optional<?> found && found.orElse(null) instanceof Workflow workflow
          ? Optional.of(to(Workflow.class, workflow, jar))
          : result;
    } catch (InvocationTargetException e) {
      throw e.getTargetException() instanceof LinkageError error
          ? jar.refusal("cannot run: " + jar.problemIn(error), error)
          : e.getTargetException();
    }
  }
}
