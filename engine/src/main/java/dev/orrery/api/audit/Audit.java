package dev.orrery.api.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.audit.ClearCredentialSearch;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One deployment's history, in a store or in an export. Each call replays it anew on the caller's
 * thread, in memory that follows the size of the state and not of the history. It runs no plugin,
 * starts no actor and stores nothing.
 *
 * <p>A call that fails throws a {@link Refusal}. An event that is missing or cannot be read stops
 * the replay with the reason {@code DAMAGED}, and is named.
 */
public interface Audit {
  /** Opens a file that {@link #export} wrote. It needs no engine, and no closing. */
  static Audit ofExport(Path file) {
    return JournalAudit.ofExport(file);
  }

  String deploymentId();

  /** Passes on the journal's rows as they are stored, in order, unread and unchecked. */
  void rows(Consumer<JournalRow> reader);

  /** Content that an event names, as it is stored. Only some exports hold the files. */
  Optional<byte[]> content(Digest digest);

  /** The same, for content that may be too large to hold. */
  default Optional<FileContent> file(Digest digest) {
    return content(digest).map(FileContent::of);
  }

  /** Passes on the events that the filter picks, in journal order. */
  void events(EventFilter filter, Consumer<AuditEvent> reader);

  /** The deployment as it was at that moment. */
  Snapshot state(Moment moment);

  /** The states and values that are different at {@code to} from what was at {@code from}. */
  List<Difference> diff(Moment from, Moment to);

  /** The same, and what is different in the plan and in the blueprint's files. */
  default Differences compare(Moment from, Moment to) {
    throw Refusal.unsupported("this audit cannot compare plans and files");
  }

  /**
   * Passes on the inputs of each attempt whose start the filter picks, in the order in which the
   * attempts ended. Those that have not ended come last.
   */
  default void inputs(EventFilter filter, Consumer<AttemptInputs> reader) {
    throw Refusal.unsupported("this audit cannot read the inputs of attempts");
  }

  /** The same audit, whose comparisons and report name changed files and quote none. */
  default Audit withoutTextOfFiles() {
    return this;
  }

  /** The same audit, which also masks the names that these rules make sensitive. */
  default Audit masking(Secrecy names) {
    return this;
  }

  /**
   * Passes on each value that a runtime property has had, oldest first. A value that a proxy
   * inherited is followed into its producer's history.
   *
   * @param instance an instance's id, or the name of a node that has only ever had one instance
   */
  void why(String instance, ValuePath property, Consumer<PropertyWrite> reader);

  /**
   * Checks the seals, the content that events name, and that the history was legal. Damage is the
   * result's fault, and is not thrown.
   *
   * @param expected the digest of a seal, kept from earlier, that the chain must still hold
   */
  Verification verify(Optional<Digest> expected);

  /**
   * Writes the history to one file, which appears whole or not at all, and replaces only an earlier
   * export.
   */
  void export(Path file);

  /**
   * The same, with the files of every blueprint that the deployment has had, as they were written.
   */
  default void exportWithFiles(Path file) {
    throw Refusal.unsupported("this audit cannot export files");
  }

  /**
   * Writes one self-contained HTML page for people to read. It appears whole or not at all, and
   * replaces any other file. Damage to the history is told on the page, and is not thrown.
   */
  void report(Path file);

  /** Every execution, oldest first, also those from before the deployment was deleted. */
  List<ExecutionInfo> executions();

  /**
   * Whether a plan or a topology of this history, which an export holds, has a sensitive value that
   * is not encrypted: one that is written in the blueprint, say.
   */
  default boolean holdsInClear(Secrecy secrecy) {
    return ClearCredentialSearch.areIn(this, secrecy);
  }

  /** The node of every instance that the deployment has ever had, by the instance's id. */
  default Map<String, String> nodesByInstance() {
    throw new UnsupportedOperationException("this audit cannot read its topologies");
  }

  /** The archive after which this history begins, if its older part was archived. */
  default Optional<Archive> archive() {
    return Optional.empty();
  }

  /**
   * This history with archives in front of it, as one.
   *
   * @param files the latest archives, in any order
   * @throws Refusal if a file is not one that the history names by its digest
   */
  default Audit withArchives(List<Path> files) {
    throw Refusal.unsupported("this audit cannot read archives");
  }

  /** When each attempt of one execution ran. */
  Timeline timeline(String executionId);

  /** A deployment's history in a store that no engine of this JVM need have open. */
  static Audit of(History history, Blobs blobs, String deploymentId) {
    return JournalAudit.of(history, blobs, deploymentId);
  }
}
