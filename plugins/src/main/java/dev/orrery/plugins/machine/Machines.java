package dev.orrery.plugins.machine;

import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.process.LauncherPool;
import dev.orrery.plugins.process.LocalWorkspace;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.ssh.HostUnreachable;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.ssh.RemoteHosts;
import dev.orrery.plugins.ssh.RemoteLocation;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import java.util.Optional;

/** This machine and the hosts, shared by the plugins that start processes. */
public record Machines(LauncherPool launchers, RemoteHosts hosts, ResourceReader resources)
    implements AutoCloseable {
  /** What an attempt does in a workspace. */
  public interface Work<W extends Workspace> {
    Outcome in(W workspace) throws IOException, InterruptedException;
  }

  public Outcome here(Invocation invocation, Work<? super LocalWorkspace> work)
      throws InterruptedException {
    try (LocalWorkspace workspace = launchers.workspace(invocation.commandEnvironment())) {
      return work.in(workspace);
    } catch (IOException e) {
      return failure(e);
    }
  }

  public Outcome on(RemoteHost host, RemoteLocation location, Work<Workspace> work)
      throws InterruptedException {
    try (Workspace workspace = host.workspace(location)) {
      return work.in(workspace);
    } catch (HostUnreachable e) {
      return host.outcomeOf(e);
    } catch (IOException e) {
      return failure(e);
    }
  }

  /** Where the operation's executor says. */
  public Outcome whereBound(Invocation invocation, Work<Workspace> work)
      throws InterruptedException {
    Optional<AgentConfig> agent = invocation.agentHost().map(AgentConfig::of);
    return agent.isEmpty()
        ? here(invocation, work)
        : on(
            hosts.at(agent.get().address(), agent.get().access(), invocation),
            agent.get().location(),
            work);
  }

  public static Outcome failure(IOException e) {
    return Outcome.failed(
        e instanceof FileSystemException
            ? "cannot use a temporary folder: " + e
            : Objects.requireNonNullElse(e.getMessage(), e.toString()));
  }

  @Override
  public void close() {
    launchers.close();
    hosts.close();
  }
}
