package dev.orrery.app.cli.simulation;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Deployments;
import dev.orrery.api.Orrery;
import dev.orrery.app.cli.session.Session;
import dev.orrery.testkit.Simulation;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Copies stored deployments into a simulation, each with all that it is linked to. */
public final class Rehearsals {
  private Rehearsals() {}

  /** A simulation of this deployment. */
  public static Simulation of(Session session, String id, List<String> others) {
    Orrery engine = session.engine();
    Simulation copy =
        Simulation.rehearsing(
            session.await(engine.audit(id)), session.await(engine.blueprints().list()));
    Set<String> linked = linkedTo(session, Stream.concat(Stream.of(id), others.stream()).toList());
    linked.remove(id);
    return withCopies(session, copy, linked);
  }

  static Simulation beside(Session session, Simulation simulation, List<String> others) {
    return others.isEmpty()
        ? simulation
        : withCopies(session, simulation, linkedTo(session, others));
  }

  private static Simulation withCopies(Session session, Simulation simulation, Set<String> ids) {
    Simulation all = simulation;
    for (String id : ids) {
      all = all.beside(session.await(session.engine().audit(id)));
    }
    return all;
  }

  private static Set<String> linkedTo(Session session, List<String> ids) {
    Deployments deployments = session.engine().deployments();
    Set<String> existing =
        session.await(deployments.list()).stream()
            .map(DeploymentInfo::id)
            .collect(Collectors.toSet());
    List<Dependency> links = session.await(deployments.dependencies());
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
