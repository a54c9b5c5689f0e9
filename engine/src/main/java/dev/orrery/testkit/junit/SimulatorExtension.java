package dev.orrery.testkit.junit;

import dev.orrery.spi.plugin.Invocation;
import dev.orrery.testkit.SimulationFailure;
import dev.orrery.testkit.Simulator;
import java.lang.reflect.Method;
import java.util.Optional;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Gives one {@link Simulator} to all tests that have a parameter of that type. When a test fails,
 * it prints the calls that repeat the test's last simulated run.
 *
 * <pre>
 * &#64;ExtendWith(SimulatorExtension.class)
 * class ShopTest {
 *   &#64;Test
 *   void installs(Simulator simulator) {
 *     assertThat(Simulation.of(SHOP).using(simulator).execute("install")).succeeded();
 *   }
 * }
 * </pre>
 */
public final class SimulatorExtension implements ParameterResolver, InvocationInterceptor {
  private static final ExtensionContext.Namespace OWN =
      ExtensionContext.Namespace.create(SimulatorExtension.class);

  /** JUnit closes it after the last test. */
  @SuppressWarnings("deprecation") // Before 5.13, JUnit closes only a CloseableResource.
  private record Shared(Simulator simulator)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      simulator.close();
    }
  }

  /** Called by JUnit. */
  public SimulatorExtension() {}

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Simulator.class;
  }

  @Override
  public Simulator resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return store(context)
        .getOrComputeIfAbsent(Shared.class, any -> new Shared(new Simulator()), Shared.class)
        .simulator();
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    run(test, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    run(test, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> test, DynamicTestInvocationContext dynamic, ExtensionContext context)
      throws Throwable {
    run(test, context);
  }

  private static void run(Invocation<Void> test, ExtensionContext context) throws Throwable {
    simulator(context).ifPresent(Simulator::forgetLastRun);
    try {
      test.proceed();
    } catch (AssertionError | RuntimeException e) {
      Optional<String> line =
          e instanceof SimulationFailure failure
              ? Optional.of(failure.lineToRepeat())
              : simulator(context).flatMap(Simulator::lineToRepeatLastRun);
      line.ifPresent(
          calls -> {
            System.err.println("To repeat the run of " + context.getDisplayName() + ": " + calls);
            context.publishReportEntry("repeat", calls);
          });
      throw e;
    }
  }

  private static Optional<Simulator> simulator(ExtensionContext context) {
    return Optional.ofNullable(store(context).get(Shared.class, Shared.class))
        .map(Shared::simulator);
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getRoot().getStore(OWN);
  }
}
