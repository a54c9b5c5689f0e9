package dev.orrery.spi.plugin;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Runs the operations that blueprints map to it. Register one with the engine's builder, or list it
 * for {@link ServiceLoader}.
 *
 * <p>An operation runs at least once. An attempt that a crash cut off runs again with the same
 * {@link Invocation#idempotencyKey()}; one whose success was recorded never does.
 */
public interface Plugin extends AutoCloseable {
  /** The name under which blueprints declare this plugin. */
  String name();

  /** Why this plugin cannot run {@code task}, if it cannot. Asked before an execution starts. */
  default Optional<String> refusal(String task) {
    return Optional.empty();
  }

  /**
   * Why it cannot run an operation that is bound for a host's agent, if it cannot. Asked before an
   * execution starts. A plugin that can finds the host in {@link Invocation#agentHost}.
   */
  default Optional<String> refusal(Agent agent) {
    return Optional.of(
        ("it is bound for the agent on the host '%s', and its plugin runs only in the engine. Set that host's"
                + " agent_config.install_method to none, or the operation's executor to central_deployment_agent")
            .formatted(agent.hostNodeId()));
  }

  /**
   * Whether it serves, in place of the plugin of its name, all those that come with {@linkplain
   * BlueprintResources#codeOf code} of their own.
   */
  default boolean runsPluginCode() {
    return false;
  }

  /**
   * What code that is being installed says it is. Asked of the plugin that {@linkplain
   * #runsPluginCode runs such code}, unless {@code plugin.yaml} states both name and version.
   *
   * @param known what that file states
   * @throws IOException if the code cannot say, with the reason for the user
   */
  default PackageIdentity identify(PluginArchive code, PackageIdentity known)
      throws IOException, InterruptedException {
    return PackageIdentity.UNSTATED;
  }

  /**
   * Calls a hook, and gives its failure if it has one. Asked of the plugin that {@linkplain
   * #runsPluginCode runs plugins' code}. The thread is interrupted to stop it.
   */
  default Optional<String> callHook(HookCall call) throws IOException, InterruptedException {
    return Optional.of("the plugin '%s' cannot call hooks".formatted(name()));
  }

  /**
   * Runs one attempt, on a thread of its own. Many attempts run at once.
   *
   * <p>The thread is interrupted on a time-out, on a kill and when the engine closes: end what the
   * attempt started, then return or throw. A {@link Refusal} that no retry can mend counts as
   * {@link Outcome#aborted}, and any other exception as {@link Outcome#failed}.
   */
  Outcome run(Invocation invocation) throws Exception;

  /**
   * Called before every attempt, of whichever plugin, in a deployment whose blueprint declares this
   * one: the moment to put back what this machine lacks, such as a file that was made on another.
   */
  default void prepare(Invocation invocation) throws IOException {}

  /**
   * The workflow that a blueprint means when it maps one to this task of the plugin, if there is
   * one. It gets the parameters that the blueprint declares.
   */
  default Optional<Workflow> workflow(String task) {
    return Optional.empty();
  }

  /**
   * Whether its operations change nothing but other deployments. A simulation runs such a plugin
   * for real.
   */
  default boolean staysInTheEngine() {
    return false;
  }

  /** Called once, when the engine closes. */
  @Override
  default void close() {}
}
