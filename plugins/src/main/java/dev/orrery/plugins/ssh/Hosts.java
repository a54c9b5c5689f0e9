package dev.orrery.plugins.ssh;

import com.typesafe.config.Config;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Inherited;
import dev.orrery.plugins.input.Settings;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to other machines. The SSH library starts when the first is asked for. */
public final class Hosts implements AutoCloseable {
  private final SshSettings settings;
  private @Nullable Connections connections;
  private boolean closed;

  public Hosts(Config settings) {
    this.settings = SshSettings.of(settings);
  }

  /**
   * A host, as one attempt reaches it. Nothing is connected yet.
   *
   * @param address written as {@code [user@]host[:port]}
   * @throws BadInput if it is not known how to log in
   */
  public Host at(String address, Access stated, Invocation invocation) {
    return at(address, stated, Access.NONE, invocation);
  }

  /** The same, with a last resort for what nothing else says. */
  public Host at(String address, Access stated, Access otherwise, Invocation invocation) {
    Settings agent =
        new Settings("the provider context's ", invocation.providerContext())
            .map("cloudify")
            .map("cloudify_agent");
    Login login =
        new Logins(
                settings.hosts(),
                () -> Access.in(agent, "agent_key_path", "remote_execution_port").or(otherwise),
                Inherited.by(invocation))
            .to(address, stated);
    InstanceHandle runner = invocation.subject().runner();
    HostKeys trust = new HostKeys(settings, runner.host().orElse(runner).keepsakes());
    return new Host(this, invocation, login, trust, settings.connectTimeout(), Optional.empty());
  }

  synchronized Connections connections() throws IOException {
    if (closed) {
      throw new IOException("the engine is closing");
    }
    if (connections == null) {
      connections = new Connections(settings);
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
