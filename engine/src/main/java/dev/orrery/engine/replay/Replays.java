package dev.orrery.engine.replay;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.View;
import dev.orrery.engine.journal.Streams;
import dev.orrery.engine.replay.Remembered.Recent;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The one way to a deployment's present state: its latest snapshot, and the events after that. Each
 * call asks the journal, so the answer is right whoever else has written. All but {@link #ended}
 * may block.
 */
public final class Replays {
  private final History history;
  private final Archive archive;
  private final SnapshotShelf shelf;
  private final Remembered remembered = new Remembered();

  private record Start(Recent recent, Tail tail) {}

  public Replays(History history, Archive archive, SnapshotShelf shelf) {
    this.history = history;
    this.archive = archive;
    this.shelf = shelf;
  }

  /** Everything that is journaled now. */
  public Replay of(String deploymentId) {
    String key = Streams.ofDeployment(deploymentId);
    Start start = start(key);
    Tail tail = start.tail();
    Replay replay = tail.begin();
    Recent recent = tail.replayToEnd(replay).map(start.recent()::followedBy).orElse(start.recent());
    remembered.advance(key, storedIfThatPays(key, recent));
    return replay;
  }

  /** The deployment alone, which spares replaying its instances. */
  public Deployment deploymentOf(String deploymentId) {
    return start(Streams.ofDeployment(deploymentId)).tail().replayOwn().deployment();
  }

  /** Passes on the rows after the deployment's last seal. */
  public void readUnsealed(String deploymentId, Consumer<JournalRow> reader) {
    String key = Streams.ofDeployment(deploymentId);
    history.readDeployment(key, start(key).tail().lastSeal(), reader);
  }

  /** Takes the states that an execution's seal has just closed, so that nobody replays it. */
  public void ended(Deployment sealed, View view) {
    String key = Streams.ofDeployment(sealed.id());
    Snapshot snapshot = new Snapshot(sealed, view.copy());
    remembered.get(key).ifPresent(was -> remembered.advance(key, was.followedBy(snapshot)));
  }

  /** Offers ever longer tails, and last the whole history, until one is enough. */
  public void reachBack(String deploymentId, Predicate<Tail> enough) {
    String key = Streams.ofDeployment(deploymentId);
    List<Supplier<Optional<Snapshot>>> sources =
        List.of(
            () -> remembered.get(key).map(Recent::latest),
            () -> remembered.get(key).map(Recent::earlier),
            () -> shelf.get(key),
            () -> Optional.of(Snapshot.NONE));
    long tried = Long.MAX_VALUE;
    for (Supplier<Optional<Snapshot>> source : sources) {
      Optional<Snapshot> snapshot = source.get();
      if (snapshot.isPresent() && snapshot.get().version() < tried) {
        tried = snapshot.get().version();
        if (Tail.after(snapshot.get(), history, key).filter(enough).isPresent()) {
          return;
        }
      }
    }
  }

  private Start start(String key) {
    return remembered.get(key).flatMap(recent -> startAt(recent, key)).orElseGet(() -> load(key));
  }

  private Start load(String key) {
    remembered.forget(key);
    Start start =
        shelf
            .get(key)
            .flatMap(stored -> startAt(new Recent(stored, stored, 0), key))
            .or(() -> startAt(new Recent(Snapshot.NONE, Snapshot.NONE, 0), key))
            .orElseThrow();
    remembered.advance(key, start.recent());
    return start;
  }

  private Optional<Start> startAt(Recent recent, String key) {
    return Tail.after(recent.latest(), history, key).map(tail -> new Start(recent, tail));
  }

  private Recent storedIfThatPays(String key, Recent recent) {
    Snapshot latest = recent.latest();
    if (!shelf.pays(latest, recent.unstored())) {
      return recent;
    }
    Layout layout = archive.layout(latest.deployment().topology());
    Snapshot lean = latest.keeping(id -> layout.find(id).isPresent());
    shelf.putLater(key, lean);
    return recent.storedAs(lean);
  }
}
