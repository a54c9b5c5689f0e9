package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.StoredPlans;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.ReferencedContent;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Masks a history's plans and topologies, only to learn whether there is anything to mask. */
public final class ClearCredentialSearch implements Secrecy {
  private final Secrecy names;
  private boolean found;

  private ClearCredentialSearch(Secrecy names) {
    this.names = names;
  }

  public static boolean areIn(Audit audit, Secrecy names) {
    ClearCredentialSearch search = new ClearCredentialSearch(names);
    Set<Digest> seen = new HashSet<>();
    Function<Digest, Optional<byte[]>> once =
        digest -> seen.add(digest) ? audit.content(digest) : Optional.empty();
    HistoryRowReader.readOwn(
        audit.deploymentId(),
        audit::rows,
        entry -> {
          ReferencedContent named = entry.event().references();
          named.plan().flatMap(once).map(StoredPlans::readPlan).ifPresent(search::masked);
          named.topology().flatMap(once).map(StoredPlans::readTopology).ifPresent(search::masked);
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
