package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.workflow.Workflow;
import java.util.Optional;

/** The parts of TOSCA that touch nothing but the deployment, and so run in a simulation too. */
public final class ToscaPlugin implements Plugin {
  @Override
  public String name() {
    return "tosca";
  }

  @Override
  public Optional<String> refusal(String task) {
    return Optional.of("the tosca plugin has no task '%s'".formatted(task))
        .filter(any -> !task.equals("set_attributes"));
  }

  /** Gives the instance's attributes their first values, which are the inputs. */
  @Override
  public Outcome run(Invocation call) {
    RuntimeProperties properties = call.subject().runner().runtimeProperties();
    call.inputs().entries().forEach((name, value) -> properties.set(ValuePath.of(name), value));
    return Outcome.done();
  }

  @Override
  public Optional<Workflow> workflow(String task) {
    return Optional.of(task)
        .filter(ImperativeWorkflow.TASK::equals)
        .map(any -> new ImperativeWorkflow());
  }

  @Override
  public boolean staysInTheEngine() {
    return true;
  }
}
