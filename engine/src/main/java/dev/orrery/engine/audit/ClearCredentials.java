package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.StoredPlans;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.journal.Streams;
import dev.orrery.engine.replay.Entry;
import java.util.HashSet;
import java.util.Set;

/** Masks a history's plans and topologies, only to learn whether there is anything to mask. */
public final class ClearCredentials implements Secrecy {
  private final Secrecy names;
  private boolean found;

  private ClearCredentials(Secrecy names) {
    this.names = names;
  }

  public static boolean areIn(Audit audit, Secrecy names) {
    ClearCredentials search = new ClearCredentials(names);
    RowReader rows = new RowReader(audit.deploymentId());
    Set<Digest> seen = new HashSet<>();
    audit.rows(
        row -> {
          if (Streams.instanceOf(row.stream()).isEmpty()) {
            Named named = Named.by(((Entry.OfDeployment) rows.read(row)).event());
            named
                .plan()
                .filter(seen::add)
                .flatMap(audit::content)
                .map(StoredPlans::readPlan)
                .ifPresent(search::masked);
            named
                .topology()
                .filter(seen::add)
                .flatMap(audit::content)
                .map(StoredPlans::readTopology)
                .ifPresent(search::masked);
          }
        });
    return search.found;
  }

  @Override
  public boolean covers(String name, boolean hidden) {
    return names.covers(name, hidden);
  }

  @Override
  public Value decrypt(Value value) {
    return value;
  }

  @Override
  public Value encrypt(Value value) {
    return Sensitives.mapLeaves(
        value,
        leaf -> {
          found |= leaf instanceof Value.Sensitive;
          return names.encrypt(leaf);
        });
  }
}
