package dev.orrery.rest.simulation;

import static dev.orrery.rest.support.Futures.await;
import static java.util.stream.Collectors.toSet;

import com.typesafe.config.Config;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.testkit.Simulation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Copies stored deployments into a simulation, each with all that it is linked to. */
public final class DeploymentSimulations {
  /** Each takes a core for as long as it runs. */
  private static final int MOST_AT_ONCE = 2;

  private final Orrery engine;
  private final Config settings;
  private final Semaphore permits = new Semaphore(MOST_AT_ONCE);

  public DeploymentSimulations(Orrery engine, Config settings) {
    this.engine = engine;
    this.settings = settings;
  }

  public Simulation of(String id) {
    return of(id, List.of());
  }

  /** A simulation of this deployment, with these others beside it. */
  public Simulation of(String id, List<String> others) {
    Simulation copy =
        Simulation.rehearsing(await(engine.audit(id)), await(engine.blueprints().list()))
            .installed(await(engine.plugins().list()))
            .config(settings)
            .extensions(engine.extensions());
    Set<String> linked = linkedTo(Stream.concat(Stream.of(id), others.stream()).toList());
    linked.remove(id);
    return withCopies(copy.withChangedSecrets(id, revisionsOf(id)), linked);
  }

  /** The same with no side effect at all, so it refuses a workflow that is a script. */
  public Simulation dryRunOf(String id) {
    return of(id).withoutScripts();
  }

  public Simulation beside(Simulation simulation, List<String> others) {
    return withCopies(simulation, linkedTo(others));
  }

  /** Refused if too many run already. */
  public <T> T run(Supplier<T> work) {
    if (!permits.tryAcquire()) {
      throw new Refusal(
          Refusal.Reason.OVERLOADED, "%d simulations are running already".formatted(MOST_AT_ONCE));
    }
    try {
      return work.get();
    } finally {
      permits.release();
    }
  }

  private Simulation withCopies(Simulation simulation, Set<String> ids) {
    Simulation all = simulation;
    for (String id : ids) {
      all = all.beside(await(engine.audit(id))).withChangedSecrets(id, revisionsOf(id));
    }
    return all;
  }

  private Map<String, InstanceRevision> revisionsOf(String id) {
    return await(engine.deployments().instanceRevisions(id));
  }

  private Set<String> linkedTo(List<String> ids) {
    Set<String> existing =
        await(engine.deployments().list()).stream().map(DeploymentInfo::id).collect(toSet());
    List<Dependency> links = await(engine.deployments().dependencies());
    Set<String> linked = new TreeSet<>(ids);
    for (int known = 0; known < linked.size(); ) {
      known = linked.size();
      for (Dependency link : links) {
        List<String> ends = List.of(link.consumerId(), link.producerId());
        if (existing.containsAll(ends) && !Collections.disjoint(linked, ends)) {
          linked.addAll(ends);
        }
      }
    }
    return linked;
  }
}
