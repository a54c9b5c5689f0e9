package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.api.audit.Timeline;
import dev.orrery.api.audit.Verification;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.audit.report.Report;
import dev.orrery.engine.audit.timeline.Timelines;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.journal.Streams;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.replay.Replay;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Listing;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Answers an auditor's questions by folding the journal with the actors' own {@code evolve}. */
public final class JournalAudit implements Audit {
  private final Evidence evidence;
  private final Function<String, Optional<Evidence>> others;

  private JournalAudit(Evidence evidence, Function<String, Optional<Evidence>> others) {
    this.others = others;
    this.evidence = evidence;
  }

  /**
   * The audit of a deployment in a store.
   *
   * @throws Refusal if the store has never had it
   */
  public static Audit of(History journal, Blobs blobs, String deploymentId) {
    History history = journal.unchecked();
    StoredEvidence evidence = new StoredEvidence(history, blobs, deploymentId);
    if (!evidence.exists()) {
      throw Deployment.missing(deploymentId);
    }
    return new JournalAudit(evidence, id -> Optional.of(new StoredEvidence(history, blobs, id)));
  }

  public static Audit ofExport(Path file) {
    return new JournalAudit(ExportReader.open(file), id -> Optional.empty());
  }

  @Override
  public String deploymentId() {
    return evidence.deploymentId();
  }

  @Override
  public void rows(Consumer<JournalRow> reader) {
    evidence.rows(reader);
  }

  @Override
  public Optional<byte[]> content(Digest digest) {
    return evidence.get(digest);
  }

  @Override
  public Optional<FileContent> file(Digest digest) {
    return evidence.getFile(digest);
  }

  @Override
  public void events(EventFilter filter, Consumer<AuditEvent> reader) {
    Selection selection = new Selection(filter, filter.instance().map(this::instancesCalled));
    filter.executionId().ifPresent(this::requireExecution);
    Retelling story = new Retelling(deploymentId());
    RowReader.readAll(
        evidence,
        entry -> {
          story.replay().apply(entry);
          AuditEvent event = story.tell(entry);
          if (selection.picks(event)) {
            reader.accept(event);
          }
        });
  }

  @Override
  public Snapshot state(Moment moment) {
    return Rewind.to(moment, evidence, new Archive(evidence));
  }

  @Override
  public List<Difference> diff(Moment from, Moment to) {
    Archive archive = new Archive(evidence);
    return Differences.between(
        Rewind.to(from, evidence, archive), Rewind.to(to, evidence, archive));
  }

  @Override
  public void why(String instance, ValuePath property, Consumer<PropertyWrite> reader) {
    new Provenance(evidence, others)
        .writesTo(new Provenance.Property(onlyInstanceCalled(instance), property), reader);
  }

  @Override
  public Verification verify(Optional<Digest> expected) {
    return Verifier.verify(evidence, expected);
  }

  @Override
  public void export(Path file) {
    ExportWriter.write(evidence, file);
  }

  @Override
  public void report(Path file) {
    Report.write(this, file);
  }

  @Override
  public List<ExecutionInfo> executions() {
    Map<String, ExecutionInfo> executions = new LinkedHashMap<>();
    Replay replay = new Replay();
    ownEntries(
        entry -> {
          replay.apply(entry);
          for (Listing listing :
              Breach.blaming(entry.row(), () -> entry.event().listings(replay.deployment()))) {
            if (listing instanceof Listing.PutExecution put) {
              executions.put(put.execution().id(), put.execution());
            }
          }
        });
    return List.copyOf(executions.values());
  }

  @Override
  public Timeline timeline(String executionId) {
    Archive archive = new Archive(evidence);
    try {
      return Timelines.of(
              reader -> RowReader.readAll(evidence, reader), archive::schedule, executionId)
          .orElseThrow(() -> noExecution(executionId));
    } catch (Refusal e) {
      throw e;
    } catch (RuntimeException e) {
      throw verify(Optional.empty()).fault().<RuntimeException>map(Breach::new).orElse(e);
    }
  }

  private void requireExecution(String id) {
    if (executions().stream().noneMatch(execution -> execution.id().equals(id))) {
      throw noExecution(id);
    }
  }

  private Refusal noExecution(String id) {
    return new Refusal(
        Refusal.Reason.NOT_FOUND,
        "the deployment '%s' has had no execution '%s'".formatted(deploymentId(), id));
  }

  /** The instance with this id, or all that a node of this name has had. */
  private Set<String> instancesCalled(String name) {
    Archive archive = new Archive(evidence);
    Set<String> ids = new LinkedHashSet<>();
    ownEntries(
        entry ->
            Named.by(entry.event())
                .topology()
                .map(topology -> Breach.blaming(entry.row(), () -> archive.layout(topology)))
                .ifPresent(
                    layout -> {
                      layout.find(name).ifPresent(instance -> ids.add(instance.id()));
                      layout.instancesOf(name).forEach(instance -> ids.add(instance.id()));
                    }));
    if (ids.isEmpty()) {
      throw new Refusal(
          Refusal.Reason.NOT_FOUND,
          "the deployment '%s' has had no node instance '%s'".formatted(deploymentId(), name));
    }
    return ids.contains(name) ? Set.of(name) : ids;
  }

  private String onlyInstanceCalled(String name) {
    List<String> ids = List.copyOf(instancesCalled(name));
    if (ids.size() > 1) {
      throw new Refusal(
          Refusal.Reason.INVALID,
          "the node '%s' has had %d instances; name one, such as %s"
              .formatted(name, ids.size(), ids.get(ids.size() - 1)));
    }
    return ids.get(0);
  }

  private void ownEntries(Consumer<Entry.OfDeployment> reader) {
    RowReader rows = new RowReader(deploymentId());
    evidence.rows(
        row -> {
          if (Streams.instanceOf(row.stream()).isEmpty()) {
            reader.accept((Entry.OfDeployment) rows.read(row));
          }
        });
  }
}
