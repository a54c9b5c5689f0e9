package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.StoredPlans;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.ReferencedContent;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.store.vault.ComposedSecrecy;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Masks a history's plans and topologies, only to learn whether there is anything to mask. */
public final class ClearCredentialSearch {
  private ClearCredentialSearch() {}

  public static boolean areIn(Audit audit, Secrecy names) {
    AtomicBoolean found = new AtomicBoolean();
    UnaryOperator<Value> noting =
        leaf -> {
          found.compareAndSet(false, leaf instanceof Value.Sensitive);
          return names.encrypt(leaf);
        };
    Secrecy search =
        new ComposedSecrecy(
            names::covers, value -> value, value -> Sensitives.mapLeaves(value, noting));
    Set<Digest> seen = new HashSet<>();
    Function<Digest, Optional<byte[]>> once =
        digest -> seen.add(digest) ? audit.content(digest) : Optional.empty();
    Consumer<ReferencedContent> look =
        named -> {
          named.plan().flatMap(once).map(StoredPlans::readPlan).ifPresent(search::masked);
          named.topology().flatMap(once).map(StoredPlans::readTopology).ifPresent(search::masked);
        };
    HistoryStart start = HistoryStart.of(audit);
    start.baseline().references().forEach(look);
    HistoryRowReader.readOwn(
        audit.deploymentId(), start, audit::rows, entry -> look.accept(entry.event().references()));
    return found.get();
  }
}
