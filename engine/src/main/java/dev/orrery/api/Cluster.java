package dev.orrery.api;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** The JVMs that share this engine's deployments. An engine that runs alone has none. */
public interface Cluster {
  /**
   * One JVM, as this one sees it.
   *
   * @param status Pekko's word for it, such as {@code joining}, {@code up} or {@code leaving}
   * @param oldest whether it runs the schedules and the sweeper
   */
  record Node(
      String address,
      String status,
      boolean reachable,
      boolean self,
      boolean oldest,
      List<String> roles) {}

  /** In order of address. */
  CompletionStage<List<Node>> nodes();

  /**
   * Completes when this node has been downed, or when any engine has lost its database to another.
   * The engine has then closed, and cannot join again.
   */
  CompletionStage<Void> whenDowned();
}
