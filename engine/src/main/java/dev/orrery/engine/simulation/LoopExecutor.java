package dev.orrery.engine.simulation;

import com.typesafe.config.Config;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.ActorCell;
import org.apache.pekko.dispatch.DispatcherPrerequisites;
import org.apache.pekko.dispatch.ExecutorServiceConfigurator;
import org.apache.pekko.dispatch.ExecutorServiceFactory;
import org.apache.pekko.dispatch.Mailbox;
import org.jspecify.annotations.Nullable;

/** Gives Pekko's dispatchers the {@link EventLoop} in place of threads. */
public final class LoopExecutor extends ExecutorServiceConfigurator {
  private final EventLoop loop;

  /** Called by Pekko. */
  public LoopExecutor(Config config, DispatcherPrerequisites prerequisites) {
    super(config, prerequisites);
    loop = LoopScheduler.loopOf(prerequisites.scheduler());
  }

  @Override
  public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory threads) {
    return Service::new;
  }

  /** It has no thread, so there is nothing to shut down or wait for. */
  private final class Service extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      // An actor that stops tells the children that it watches in the order of their random ids.
      if (task instanceof Mailbox mailbox
          && mailbox.hasSystemMessages()
          && isAnonymous(mailbox.actor())) {
        loop.executeByName(mailbox.actor().self().path().name(), task);
      } else {
        loop.execute(task);
      }
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return true;
    }
  }

  /** Its name is then the same in every run of a seed. */
  private static boolean isAnonymous(@Nullable ActorCell actor) {
    return actor != null && actor.self().path().name().startsWith("$");
  }
}
