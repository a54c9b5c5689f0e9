package dev.orrery.plugins.ssh;

import com.typesafe.config.Config;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to other machines. The SSH library starts when the first is asked for. */
public final class RemoteHosts implements AutoCloseable {
  private final SshSettings settings;
  private @Nullable ConnectionPool connections;
  private boolean closed;

  public RemoteHosts(Config settings) {
    this.settings = SshSettings.of(settings);
  }

  /**
   * A host, as one attempt reaches it. Nothing is connected yet.
   *
   * @param address written as {@code [user@]host[:port]}
   * @throws BadInput if it is not known how to log in
   */
  public RemoteHost at(String address, LoginOptions stated, Invocation invocation) {
    return at(address, stated, LoginOptions.NONE, invocation);
  }

  /** The same, with a last resort for what nothing else says. */
  public RemoteHost at(
      String address, LoginOptions stated, LoginOptions otherwise, Invocation invocation) {
    InputMap agent = InputMap.providerContextOf(invocation).map("cloudify").map("cloudify_agent");
    SshLogin login =
        new LoginResolver(
                settings.hosts(),
                () ->
                    LoginOptions.in(agent, "agent_key_path", "remote_execution_port").or(otherwise),
                InheritedEnvironment.by(invocation))
            .to(address, stated);
    InstanceHandle runner = invocation.subject().runner();
    HostKeys hostKeys = new HostKeys(settings, runner.host().orElse(runner).keepsakes());
    return new RemoteHost(
        this, invocation, login, hostKeys, settings.connectTimeout(), Optional.empty());
  }

  synchronized ConnectionPool connections() throws IOException {
    if (closed) {
      throw new IOException("the engine is closing");
    }
    if (connections == null) {
      connections = new ConnectionPool(settings);
    }
    return connections;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (connections != null) {
      connections.close();
    }
  }
}
