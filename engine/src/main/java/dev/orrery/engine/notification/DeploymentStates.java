package dev.orrery.engine.notification;

import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealedAct;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Gives each deployment's state as it was at a row, to one reader of rows in their order. */
final class DeploymentStates {
  private static final int REMEMBERED = 10_000;

  /** An event of a deployment's own stream, and the state that it led to. */
  record Transition(long position, DeploymentEvent event, Deployment after) {}

  private final History history;
  private final ContentStore contents;
  private final StateLoader stateLoader;
  private final Map<String, SoftReference<Deployment>> states = new LruMap<>(REMEMBERED);

  DeploymentStates(History history, ContentStore contents, StateLoader stateLoader) {
    this.stateLoader = stateLoader;
    this.history = history;
    this.contents = contents;
  }

  /** None for an act or an instance's event, and for a row that a purge or an archive has taken. */
  Optional<Transition> at(JournalRow row) {
    if (SealedAct.isActStream(row.stream()) || StreamNames.instanceOf(row.stream()).isPresent()) {
      return Optional.empty();
    }
    return before(row)
        .map(
            before -> {
              DeploymentEvent event = eventOf(row);
              Deployment after = event.evolve(before);
              states.put(row.stream(), new SoftReference<>(after));
              return new Transition(row.position(), event, after);
            });
  }

  /** The state of the deployment during which an instance's row was written. */
  Optional<Deployment> around(JournalRow row) {
    String key = StreamNames.keyOf(row.stream());
    Optional<Deployment> state = remembered(key).or(() -> replay(key, row));
    state.ifPresent(found -> states.put(key, new SoftReference<>(found)));
    return state;
  }

  private Optional<Deployment> before(JournalRow row) {
    String key = row.stream();
    long version = row.sequence() - 1;
    return (version == 0 ? Optional.of(Deployment.NONE) : remembered(key))
        .filter(state -> state.head().version() == version)
        .or(() -> replay(key, row));
  }

  private Optional<Deployment> remembered(String key) {
    return Optional.ofNullable(states.get(key)).map(SoftReference::get);
  }

  private Deployment fromTheStart(String key, JournalRow until) {
    return HistoryStart.read(
        history,
        contents,
        key,
        start -> {
          AtomicReference<Deployment> so = new AtomicReference<>(start.baseline().deployment());
          history.readStream(
              key,
              start.version(),
              row -> {
                if (row.position() < until.position()) {
                  so.updateAndGet(eventOf(row)::evolve);
                }
              });
          return Objects.requireNonNull(so.get());
        });
  }

  private Optional<Deployment> replay(String key, JournalRow until) {
    Deployment state =
        Optional.of(until)
            .filter(row -> row.stream().equals(key))
            .flatMap(row -> stateLoader.fromSnapshotAt(key, row.sequence() - 1))
            .orElseGet(() -> fromTheStart(key, until));
    // Asked last: if the row is still there, so were all that led to it.
    return history
        .next(until.stream(), until.sequence() - 1)
        .filter(row -> row.position() == until.position())
        .filter(row -> !row.stream().equals(key) || state.head().version() == row.sequence() - 1)
        .map(row -> state);
  }

  private static DeploymentEvent eventOf(JournalRow row) {
    return (DeploymentEvent) JournalEntry.read(row).event();
  }
}
