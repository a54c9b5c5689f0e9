package dev.orrery.plugins.machine;

import dev.orrery.plugins.ctx.Resources;
import dev.orrery.plugins.process.Launchers;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.ssh.Host;
import dev.orrery.plugins.ssh.Hosts;
import dev.orrery.plugins.ssh.Placing;
import dev.orrery.plugins.ssh.Unreachable;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import java.util.Optional;

/** This machine and the hosts, shared by the plugins that start processes. */
public record Machines(Launchers launchers, Hosts hosts, Resources resources)
    implements AutoCloseable {
  /** What an attempt does in a workspace. */
  public interface Work {
    Outcome in(Workspace workspace) throws IOException, InterruptedException;
  }

  public Outcome here(Invocation invocation, Work work) throws InterruptedException {
    try (Workspace workspace = launchers.workspace(invocation.commandEnvironment())) {
      return work.in(workspace);
    } catch (IOException e) {
      return failure(e);
    }
  }

  public Outcome on(Host host, Placing placing, Work work) throws InterruptedException {
    try (Workspace workspace = host.workspace(placing)) {
      return work.in(workspace);
    } catch (Unreachable e) {
      return host.outcomeOf(e);
    } catch (IOException e) {
      return failure(e);
    }
  }

  /** Where the operation's executor says. */
  public Outcome whereBound(Invocation invocation, Work work) throws InterruptedException {
    Optional<AgentConfig> agent = invocation.agentHost().map(AgentConfig::of);
    return agent.isEmpty()
        ? here(invocation, work)
        : on(
            hosts.at(agent.get().address(), agent.get().access(), invocation),
            agent.get().placing(),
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
