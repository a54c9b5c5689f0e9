package dev.orrery.engine.folder;

import dev.orrery.api.Digest;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's use of its deployment's folders. Nothing is read or stored unless the attempt asks
 * for a folder, or is given a value that has the path of one.
 */
public final class AttemptFolders {
  private final WorkFolders folders;
  private final Invocation attempt;
  private final String instanceId;
  private final Digest blueprintFiles;
  private @Nullable FolderCopy copy;
  private @Nullable PathRelocation relocation;
  private @Nullable Exception notOpened;
  private boolean entered;
  private boolean ended;

  public AttemptFolders(
      WorkFolders folders, Invocation attempt, String instanceId, Digest blueprintFiles) {
    this.folders = folders;
    this.attempt = attempt;
    this.instanceId = instanceId;
    this.blueprintFiles = blueprintFiles;
  }

  /** The working folder, with all that the store has. */
  public synchronized Path work() throws IOException {
    if (ended) {
      throw new IOException("the operation has ended");
    } else if (!folders.areStored()) {
      return PrivateFolders.make(copy().paths().folder());
    } else if (!entered) {
      enter();
    }
    return copy().paths().folder();
  }

  private void enter() throws IOException {
    Invocation.Pause pause = attempt.pauseTimeout();
    try {
      attempt.confirmTurn();
      folders.patiently(
          () ->
              folders.enter(
                  attempt.deploymentId(), copy(), text -> attempt.log(LogLevel.WARNING, text)));
      entered = true;
      notOpened = null;
    } catch (IOException | RuntimeException e) {
      notOpened = e;
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the operation has ended");
    } finally {
      pause.end();
    }
  }

  private FolderCopy copy() throws IOException {
    if (copy == null) {
      copy = folders.copyOf(attempt.deploymentId());
    }
    return copy;
  }

  /** A copy of a blueprint for this instance alone, since plugins delete theirs. */
  public synchronized Path blueprint(String id) throws IOException {
    Digest files = id.equals(attempt.blueprintId()) ? blueprintFiles : folders.filesOf(id);
    return folders.resourcesOf(copy()).blueprintFor(instanceId, id, files);
  }

  /** What stands for a manager's folder of resources. */
  public synchronized Path resources() throws IOException {
    Path work = work();
    ResourcesFolder resources = folders.resourcesOf(copy());
    synchronized (copy()) {
      resources.fill(attempt.deploymentId(), work, attempt.blueprintId(), blueprintFiles);
    }
    return resources.path();
  }

  /** The value with this machine's paths of the folders, each of which is ready for use. */
  public Value withLocalPaths(Value value) {
    return Sensitives.mapLeaves(
        value,
        leaf ->
            leaf instanceof Value.Text text && PathRelocation.mayApplyTo(text.value())
                ? Value.of(withLocalPaths(text.value()))
                : leaf);
  }

  public Value.Dict withLocalPaths(Value.Dict values) {
    return (Value.Dict) withLocalPaths((Value) values);
  }

  private synchronized String withLocalPaths(String text) {
    if (ended || (relocation == null && !folders.wasUsed(attempt.deploymentId()))) {
      return text;
    }
    try {
      if (relocation == null) {
        relocation = folders.relocation(attempt.deploymentId(), copy());
      }
      PathRelocation known = relocation;
      Set<String> named = known.namedIn(text);
      if (named.contains(copy().paths().resources().toString())) {
        var unused = resources();
      } else if (!named.isEmpty()) {
        var unused = work();
      }
      return known.apply(text);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot open the working folder: " + e, e);
    }
  }

  /** Saves the working folder, and gives the outcome that may then be reported. It may block. */
  public synchronized Outcome settle(Outcome outcome) {
    if (notOpened != null) {
      ended = true;
      return spoiled(outcome, "cannot open the working folder: ", notOpened);
    }
    try {
      if (entered || folders.mayBeUnsaved(attempt.deploymentId(), attempt.followsInterruption())) {
        save();
      }
      return outcome;
    } catch (IOException | RuntimeException e) {
      return spoiled(outcome, "cannot save the working folder: ", e);
    } finally {
      ended = true;
      if (entered && copy != null) {
        entered = false;
        copy.leave();
      }
    }
  }

  private void save() throws IOException {
    var unused = work();
    Invocation.Pause pause = attempt.pauseTimeout();
    try {
      folders.patiently(copy()::save);
    } catch (IOException | RuntimeException e) {
      // The attempt was stopped just now. That happens once, and its files still count.
      if (!Thread.interrupted()) {
        throw e;
      }
      copy().save();
    } finally {
      pause.end();
      var unusedFlag = Thread.interrupted();
    }
  }

  /** A script may have ignored the error, and must not succeed for that. */
  private Outcome spoiled(Outcome outcome, String what, Exception cause) {
    String message = what + (cause instanceof Refusal ? cause.getMessage() : cause);
    if (outcome instanceof Outcome.Done) {
      return Outcome.failed(message);
    }
    attempt.log(LogLevel.ERROR, message);
    return outcome;
  }
}
