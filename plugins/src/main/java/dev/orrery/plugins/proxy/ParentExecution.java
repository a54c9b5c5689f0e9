package dev.orrery.plugins.proxy;

import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Invocation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The parameters of the running execution that also hold for its child executions. */
record ParentExecution(Value.Dict parameters) {
  static ParentExecution of(Invocation call) throws InterruptedException {
    return new ParentExecution(
        call.neighbourhood()
            .call(engine -> engine.executions().get(call.executionId()))
            .parameters());
  }

  boolean forbidsReinstall() {
    return is("skip_reinstall", true) || is("allow_reinstall", false);
  }

  Value.Dict forUpdate() {
    Value.Dict passed =
        switchedOn(
            "skip_reinstall", "skip_uninstall", "skip_drift_check", "skip_heal", "ignore_failure");
    return parameters
        .get(MaxUnavailable.PARAMETER)
        .filter(Value::truthy)
        .map(limit -> passed.with(MaxUnavailable.PARAMETER, limit))
        .orElse(passed);
  }

  Value.Dict forHeal() {
    Value.Dict passed = switchedOn("ignore_failure");
    return forbidsReinstall() ? passed.with("allow_reinstall", Value.of(false)) : passed;
  }

  Value.Dict forUninstall() {
    return switchedOn("ignore_failure");
  }

  private Value.Dict switchedOn(String... names) {
    Map<String, Value> on = new LinkedHashMap<>();
    Stream.of(names).filter(name -> is(name, true)).forEach(name -> on.put(name, Value.of(true)));
    return new Value.Dict(on);
  }

  private boolean is(String name, boolean value) {
    return parameters.get(name).equals(Optional.of(Value.of(value)));
  }
}
