package dev.orrery.plugins.machine;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.HostAddresses;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.ssh.LoginOptions;
import dev.orrery.plugins.ssh.RemoteLocation;
import dev.orrery.spi.plugin.Agent;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a host says about its agent, of which only the way in is needed. */
public record AgentConfig(InstanceHandle host, InputMap settings) {
  /** Why no operation can run in place of this agent, if none can. */
  public static Optional<String> refusal(Agent agent) {
    if (agent.onWindows()) {
      return Optional.of(
          "the host '%s' has os_family: windows, and WinRM is not supported"
              .formatted(agent.hostNodeId()));
    }
    return Optional.of(agent.installMethod())
        .filter(method -> !method.equals("remote"))
        .map(
            method ->
                ("the host '%s' has the install_method '%s', which is not supported. Choose remote,"
                        + " to run it there over SSH, or none, to run it on this machine")
                    .formatted(agent.hostNodeId(), method));
  }

  /** The older property, under the newer one, under what has been set at run time. */
  static AgentConfig of(InstanceHandle host) {
    InputMap properties = InputMap.propertiesOf(host);
    Value.Dict learnt =
        host.runtimeProperties().get(ValuePath.of("cloudify_agent")).orElse(Value.none())
                instanceof Value.Dict set
            ? set
            : Value.Dict.EMPTY;
    Map<String, Value> merged = new LinkedHashMap<>();
    Stream.of(
            properties.map("cloudify_agent").values(),
            properties.map("agent_config").values(),
            learnt)
        .flatMap(source -> source.entries().entrySet().stream())
        .filter(entry -> entry.getValue().truthy())
        // The base types state this port for every host.
        .filter(entry -> !entry.equals(Map.entry("port", Value.of(22))))
        .forEach(entry -> merged.put(entry.getKey(), entry.getValue()));
    return new AgentConfig(host, new InputMap("agent_config.", new Value.Dict(merged)));
  }

  /** The variables that the agent would have. */
  static Value.Dict environmentFor(Invocation invocation) {
    return invocation
        .agentHost()
        .map(host -> of(host).settings().map("env").values())
        .orElse(Value.Dict.EMPTY);
  }

  String address() {
    Optional<String> ip = HostAddresses.of(host).map(Value::display).or(() -> settings.text("ip"));
    String missing =
        "the host %s has no runtime property or property 'ip' to run this on. To run it"
            + " on this machine, set the host's agent_config.install_method to none,"
            + " or the operation's executor to central_deployment_agent";
    return ip.orElseThrow(() -> new BadInput(missing.formatted(host.id())));
  }

  LoginOptions access() {
    return LoginOptions.in(settings, "key", "port");
  }

  RemoteLocation location() {
    return new RemoteLocation(
        settings.text("executable_temp_path"),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
