package dev.orrery.engine.notification;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.LogLevel;
import dev.orrery.api.list.ListFields;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.execution.RestAccess;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.plugin.HookCall;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.rest.RestResponse;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a hook's code, and has the plugin that runs such code call it. */
public record HookRunner(
    AttemptRunner runner,
    InstalledPlugins installed,
    RestAccess rest,
    RetryPolicy retries,
    Vault vault) {
  private static final Logger LOG = LoggerFactory.getLogger(HookRunner.class);

  /** Gives its failure, if it has one. */
  Optional<String> call(HooksFile.Hook hook, Notification notification)
      throws IOException, InterruptedException {
    String[] parts = hook.implementation().split("\\.", 2);
    Optional<PluginCode> code = installed.newest(parts[0]);
    if (code.isEmpty() && parts[0].contains("-")) {
      return Optional.of("the plugin '%s' is not installed".formatted(parts[0]));
    }
    // A plugin may be named as its only module is.
    String function = code.isPresent() && parts[1].contains(".") ? parts[1] : hook.implementation();
    ExecutionInfo execution = notification.execution();
    SensitiveValueTracker known = new SensitiveValueTracker(vault.of(execution.deploymentId()));
    return runner
        .callHook(
            new HookCall(
                code,
                function,
                contextOf(hook, notification),
                known.reveal(hook.inputs()),
                request -> revealed(rest.answer(request, execution, retries), known),
                (level, line) -> log(level, hook, known.mask(line))))
        .map(known::mask);
  }

  private static RestResponse revealed(RestResponse response, SensitiveValueTracker known) {
    return new RestResponse(response.status(), known.reveal(response.body()), response.file());
  }

  private static void log(LogLevel level, HooksFile.Hook hook, String line) {
    LOG.atLevel(
            switch (level) {
              case DEBUG -> org.slf4j.event.Level.DEBUG;
              case INFO -> org.slf4j.event.Level.INFO;
              default -> org.slf4j.event.Level.WARN;
            })
        .log("The hook {} says: {}", hook.implementation(), line);
  }

  private static Value.Dict contextOf(HooksFile.Hook hook, Notification notification) {
    ExecutionInfo execution = notification.execution();
    return Value.Dict.EMPTY
        .with("message_type", Value.of("hook"))
        .with("event_type", Value.of(hook.eventType()))
        .with("timestamp", Value.of(ListFields.textOf(notification.time())))
        .with("tenant_name", Value.of("default_tenant"))
        .with("blueprint_id", Value.of(execution.blueprintId()))
        .with("deployment_id", Value.of(execution.deploymentId()))
        .with("execution_id", Value.of(execution.id()))
        .with("workflow_id", Value.of(execution.workflowId()))
        .with("is_system_workflow", Value.of(false))
        .with("execution_parameters", execution.parameters());
  }
}
