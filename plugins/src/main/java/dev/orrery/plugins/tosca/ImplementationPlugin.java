package dev.orrery.plugins.tosca;

import com.typesafe.config.Config;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Runs the scripts and the playbooks of TOSCA templates. */
public final class ImplementationPlugin implements Plugin {
  private static final List<String> TASKS = List.of("script", "playbook");

  private final Machines machines;
  private final String ansible;

  public ImplementationPlugin(Machines machines, Config settings) {
    this.machines = machines;
    this.ansible = settings.getString("orrery.ansible.program");
  }

  @Override
  public String name() {
    return ImplementationInputs.PLUGIN;
  }

  @Override
  public Optional<String> refusal(String task) {
    return Optional.of("the tosca_runner plugin has no task '%s'".formatted(task))
        .filter(any -> !TASKS.contains(task));
  }

  @Override
  public Outcome run(Invocation call) throws InterruptedException {
    try (ImplementationRun implementation = ImplementationRun.of(call, machines.resources())) {
      return call.task().equals("playbook")
          ? new PlaybookRun(implementation, machines, ansible).run()
          : new ToscaScript(implementation, machines).run();
    } catch (IOException e) {
      return Machines.failure(e);
    }
  }
}
