package dev.orrery.api;

import java.util.List;
import java.util.function.Predicate;

/**
 * How a deployment's instances stand.
 *
 * @param live how many are {@linkplain InstanceState#isLive live}
 * @param unavailable how many are {@linkplain InstanceHealth#isUnavailable unavailable}
 */
public record DeploymentHealth(int instances, int live, int started, int unavailable, int drifted) {
  /** Of a deployment on which nothing has run. */
  public static final DeploymentHealth NONE = new DeploymentHealth(0, 0, 0, 0, 0);

  public static DeploymentHealth of(List<NodeInstanceInfo> all) {
    return new DeploymentHealth(
        all.size(),
        count(all, each -> each.state().isLive()),
        count(all, each -> each.state() == InstanceState.STARTED),
        count(all, each -> each.health().isUnavailable()),
        count(all, each -> each.health().hasDrifted()));
  }

  private static int count(List<NodeInstanceInfo> all, Predicate<NodeInstanceInfo> counts) {
    return (int) all.stream().filter(counts).count();
  }

  /**
   * The word for people, which tells apart what {@code CREATED} and {@code STOPPED} stand for:
   * {@code created}, {@code partly_up}, {@code down} and {@code uninstalled}.
   */
  public String display(DeploymentState state) {
    if (state != DeploymentState.CREATED && state != DeploymentState.STOPPED) {
      return state.label();
    }
    if (started > 0) {
      return "partly_up";
    }
    if (live > 0 || unavailable > 0) {
      return "down";
    }
    return state == DeploymentState.STOPPED ? "uninstalled" : state.label();
  }
}
