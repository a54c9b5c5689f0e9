package dev.orrery.engine.read.activity;

import dev.orrery.api.Activities;
import dev.orrery.api.notification.ExecutionObserver;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who hear of every execution in this JVM. */
public final class ExecutionObservers {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutionObservers.class);

  private final List<ExecutionObserver> all = new CopyOnWriteArrayList<>();

  public Activities.Watch add(ExecutionObserver observer) {
    all.add(observer);
    return () -> all.remove(observer);
  }

  void journaled(DeploymentEvent event, Deployment after) {
    if (event instanceof DeploymentEvent.ExecutionStarted) {
      tell(each -> each.started(after.latestInfo()));
    } else if (event instanceof DeploymentEvent.ExecutionEnded) {
      tell(each -> each.ended(after.latestInfo()));
    } else if (event instanceof DeploymentEvent.ExecutionWithdrawn withdrawn) {
      tell(each -> each.ended(withdrawn.info(after)));
    }
  }

  void journaled(String executionId, List<InstanceEvent> events) {
    if (!all.isEmpty()) {
      events.stream()
          .filter(InstanceEvent.OperationRescheduled.class::isInstance)
          .forEach(event -> tell(each -> each.retried(executionId)));
    }
  }

  private void tell(Consumer<ExecutionObserver> news) {
    for (ExecutionObserver observer : all) {
      try {
        news.accept(observer);
      } catch (RuntimeException e) {
        LOG.warn("An observer of executions threw", e);
      }
    }
  }
}
