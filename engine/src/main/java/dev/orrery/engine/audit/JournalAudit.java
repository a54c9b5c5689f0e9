package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.AttemptInputs;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.Difference;
import dev.orrery.api.audit.Differences;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.api.audit.Timeline;
import dev.orrery.api.audit.Verification;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.audit.change.Disclosure;
import dev.orrery.engine.audit.change.RevisionComparison;
import dev.orrery.engine.audit.change.UpdateLog;
import dev.orrery.engine.audit.report.HtmlReport;
import dev.orrery.engine.audit.timeline.TimelineBuilder;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Listing;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Answers an auditor's questions by folding the journal with the actors' own {@code evolve}. */
public final class JournalAudit implements Audit {
  private final HistorySource source;
  private final Function<String, Optional<HistorySource>> others;
  private final Disclosure disclosure;

  private JournalAudit(HistorySource source, Function<String, Optional<HistorySource>> others) {
    this(source, others, Disclosure.DEFAULT);
  }

  private JournalAudit(
      HistorySource source,
      Function<String, Optional<HistorySource>> others,
      Disclosure disclosure) {
    this.disclosure = disclosure;
    this.others = others;
    this.source = source;
  }

  /**
   * The audit of a deployment in a store.
   *
   * @throws Refusal if the store has never had it
   */
  public static JournalAudit of(History journal, Blobs blobs, String deploymentId) {
    History history = journal.unchecked();
    StoredHistorySource source = new StoredHistorySource(history, blobs, deploymentId);
    if (!source.exists()) {
      throw Deployment.missing(deploymentId);
    }
    return new JournalAudit(source, id -> Optional.of(new StoredHistorySource(history, blobs, id)));
  }

  public static Audit ofExport(Path file) {
    return new JournalAudit(ExportReader.open(file), id -> Optional.empty());
  }

  @Override
  public Audit masking(Secrecy names) {
    return new JournalAudit(source, others, new Disclosure(names, disclosure.textOfFiles()));
  }

  @Override
  public Audit withoutTextOfFiles() {
    return new JournalAudit(source, others, new Disclosure(disclosure.names(), false));
  }

  static HistorySource sourceOf(Audit audit) {
    if (audit instanceof JournalAudit own) {
      return own.source;
    }
    throw Refusal.unsupported("this audit cannot be archived");
  }

  @Override
  public Optional<Archive> archive() {
    return source.follows();
  }

  @Override
  public Audit withArchives(List<Path> files) {
    return new JournalAudit(JoinedHistorySource.of(source, files), others, disclosure);
  }

  @Override
  public String deploymentId() {
    return source.deploymentId();
  }

  @Override
  public void rows(Consumer<JournalRow> reader) {
    source.rows(reader);
  }

  @Override
  public Optional<byte[]> content(Digest digest) {
    return source.get(digest);
  }

  @Override
  public Optional<FileContent> file(Digest digest) {
    return source.getFile(digest);
  }

  @Override
  public void events(EventFilter filter, Consumer<AuditEvent> reader) {
    EventSelection selection = selectionOf(filter);
    replay(
        (entry, replay) -> {
          AuditEvent event = AuditEvents.of(entry, replay);
          if (selection.picks(event)) {
            reader.accept(event);
          }
        });
  }

  private EventSelection selectionOf(EventFilter filter) {
    var selection = new EventSelection(filter, filter.instance().map(this::instancesCalled));
    filter.executionId().ifPresent(this::requireExecution);
    return selection;
  }

  /** Passes on each entry, with the replay that has just applied it. */
  private void replay(BiConsumer<JournalEntry, DeploymentReplay> reader) {
    DeploymentReplay replay = source.start().replay();
    HistoryRowReader.readAll(
        source,
        entry -> {
          replay.apply(entry);
          reader.accept(entry, replay);
        });
  }

  @Override
  public Snapshot state(Moment moment) {
    return PointInTimeReplay.to(moment, source, new ContentStore(source));
  }

  @Override
  public List<Difference> diff(Moment from, Moment to) {
    ContentStore contents = new ContentStore(source);
    return SnapshotComparison.between(
        PointInTimeReplay.to(from, source, contents), PointInTimeReplay.to(to, source, contents));
  }

  @Override
  public Differences compare(Moment from, Moment to) {
    ContentStore contents = new ContentStore(source);
    PointInTimeReplay.Reached before = PointInTimeReplay.reach(from, source, contents);
    PointInTimeReplay.Reached after = PointInTimeReplay.reach(to, source, contents);
    return new Differences(
        SnapshotComparison.between(before.snapshot(), after.snapshot()).stream()
            .map(disclosure::masked)
            .toList(),
        revisionsIn(contents).between(before.revision(), after.revision()));
  }

  private RevisionComparison revisionsIn(ContentStore contents) {
    return new RevisionComparison(contents, source.holdsFiles(), disclosure);
  }

  @Override
  public void inputs(EventFilter filter, Consumer<AttemptInputs> reader) {
    var attempts =
        new AttemptInputReader(
            new ContentStore(source), disclosure, selectionOf(filter)::picks, reader);
    replay(attempts::add);
    attempts.finish();
  }

  @Override
  public void why(String instance, ValuePath property, Consumer<PropertyWrite> reader) {
    new PropertyProvenance(source, others)
        .writesTo(new PropertyProvenance.Property(onlyInstanceCalled(instance), property), reader);
  }

  /** For one of many deployments in a store. */
  public Verification verifyWith(CheckedContent shared) {
    return HistoryVerifier.verify(source, shared, Optional.empty());
  }

  @Override
  public Verification verify(Optional<Digest> expected) {
    return HistoryVerifier.verify(source, expected);
  }

  @Override
  public void export(Path file) {
    ExportWriter.write(source, file);
  }

  @Override
  public void exportWithFiles(Path file) {
    ExportWriter.write(source, file, true);
  }

  @Override
  public void report(Path file) {
    HtmlReport.write(this, this::updates, file);
  }

  private UpdateLog updates() {
    UpdateLog updates =
        new UpdateLog(
            revisionsIn(new ContentStore(source)),
            source.start().baseline().deployment().revision().map(Revision::ofPlan));
    replay(
        (entry, replay) -> {
          if (entry instanceof JournalEntry.OfDeployment) {
            replay
                .deployment()
                .revision()
                .ifPresent(now -> updates.add(AuditEvents.of(entry, replay), now.ofPlan()));
          }
        });
    return updates;
  }

  @Override
  public List<ExecutionInfo> executions() {
    Map<String, ExecutionInfo> executions = new LinkedHashMap<>();
    DeploymentReplay replay = source.start().replay();
    HistoryRowReader.readOwn(
        source,
        entry -> {
          replay.apply(entry);
          for (Listing listing :
              HistoryFaultException.blaming(
                  entry.row(), () -> entry.event().listings(replay.deployment()))) {
            if (listing instanceof Listing.PutExecution put) {
              executions.put(put.execution().id(), put.execution());
            }
          }
        });
    return List.copyOf(executions.values());
  }

  @Override
  public Timeline timeline(String executionId) {
    ContentStore contents = new ContentStore(source);
    try {
      return TimelineBuilder.of(
              source.start().replay(),
              reader -> HistoryRowReader.readAll(source, reader),
              contents::schedule,
              executionId)
          .orElseThrow(() -> noExecution(executionId));
    } catch (Refusal e) {
      throw e;
    } catch (RuntimeException e) {
      throw verify(Optional.empty())
          .fault()
          .<RuntimeException>map(HistoryFaultException::new)
          .orElse(e);
    }
  }

  @Override
  public Map<String, String> nodesByInstance() {
    ContentStore contents = new ContentStore(source);
    Map<String, String> nodes = new LinkedHashMap<>();
    source.start().baseline().references().stream()
        .flatMap(named -> named.topology().stream())
        .flatMap(topology -> contents.layout(topology).topology().instances().stream())
        .forEach(it -> nodes.put(it.id(), it.nodeId()));
    HistoryRowReader.readOwn(
        source,
        entry -> {
          Optional<Digest> topology = entry.event().references().topology();
          if (topology.isPresent()) {
            Layout layout =
                HistoryFaultException.blaming(entry.row(), () -> contents.layout(topology.get()));
            layout.topology().instances().forEach(it -> nodes.put(it.id(), it.nodeId()));
          }
        });
    return nodes;
  }

  private void requireExecution(String id) {
    if (executions().stream().noneMatch(execution -> execution.id().equals(id))) {
      throw noExecution(id);
    }
  }

  private Refusal noExecution(String id) {
    return Refusal.notFound(
        "the deployment '%s' has had no execution '%s'%s"
            .formatted(deploymentId(), id, source.start().hint()));
  }

  /** The instance with this id, or all that a node of this name has had. */
  private Set<String> instancesCalled(String name) {
    Map<String, String> nodes = nodesByInstance();
    if (nodes.containsKey(name)) {
      return Set.of(name);
    }
    nodes.values().retainAll(Set.of(name));
    if (nodes.isEmpty()) {
      throw Refusal.notFound(
          "the deployment '%s' has had no node instance '%s'".formatted(deploymentId(), name));
    }
    return nodes.keySet();
  }

  private String onlyInstanceCalled(String name) {
    List<String> ids = List.copyOf(instancesCalled(name));
    if (ids.size() > 1) {
      throw Refusal.invalid(
          "the node '%s' has had %d instances; name one, such as %s"
              .formatted(name, ids.size(), ids.get(ids.size() - 1)));
    }
    return ids.get(0);
  }
}
