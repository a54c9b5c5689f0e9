package dev.orrery.server.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import dev.orrery.dsl.api.support.DraftFile;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.storage.JournalRow;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * An audit that the server replays. It is for a viewer, who may not read the plans and files that a
 * replay of their own would need.
 *
 * @param stored the same history, for its raw rows
 */
record RemoteAudit(Audit stored, RpcClient client) implements Audit {
  @Override
  public String deploymentId() {
    return stored.deploymentId();
  }

  @Override
  public Optional<Archive> archive() {
    return stored.archive();
  }

  @Override
  public Audit withArchives(List<Path> files) {
    throw Refusal.unsupported(
        "reading a history together with its archives needs the role operator");
  }

  @Override
  public void rows(Consumer<JournalRow> reader) {
    stored.rows(reader);
  }

  @Override
  public Optional<byte[]> content(Digest digest) {
    return stored.content(digest);
  }

  @Override
  public void events(EventFilter filter, Consumer<AuditEvent> reader) {
    client.stream("audits/events", AuditEvent.class, reader, deploymentId(), filter);
  }

  @Override
  public Snapshot state(Moment moment) {
    return client.call("audits/state", Snapshot.class, deploymentId(), moment);
  }

  @Override
  public List<Difference> diff(Moment from, Moment to) {
    return List.of(client.call("audits/diff", Difference[].class, deploymentId(), from, to));
  }

  @Override
  public Differences compare(Moment from, Moment to) {
    return client.call("audits/compare", Differences.class, deploymentId(), from, to);
  }

  @Override
  public void inputs(EventFilter filter, Consumer<AttemptInputs> reader) {
    client.stream("audits/inputs", AttemptInputs.class, reader, deploymentId(), filter);
  }

  @Override
  public void why(String instance, ValuePath property, Consumer<PropertyWrite> reader) {
    client.stream("audits/why", PropertyWrite.class, reader, deploymentId(), instance, property);
  }

  @Override
  public Verification verify(Optional<Digest> expected) {
    return client.call(
        "audits/verify", Verification.class, deploymentId(), expected.stream().toList());
  }

  @Override
  public List<ExecutionInfo> executions() {
    return List.of(client.call("audits/executions", ExecutionInfo[].class, deploymentId()));
  }

  @Override
  public Timeline timeline(String executionId) {
    return client.call("audits/timeline", Timeline.class, deploymentId(), executionId);
  }

  @Override
  public void export(Path file) {
    // Exporting the copy checks that it came whole, and replaces no file but an earlier export.
    client.download(route("export"), file, copy -> Audit.ofExport(copy.path()).export(file));
  }

  @Override
  public void exportWithFiles(Path file) {
    client.download(
        route("export?with_files=true"),
        file,
        copy -> Audit.ofExport(copy.path()).exportWithFiles(file));
  }

  @Override
  public void report(Path file) {
    client.download(route("report"), file, DraftFile::publish);
  }

  private String route(String name) {
    return "/orrery/v1/deployments/%s/audit/%s"
        .formatted(URLEncoder.encode(deploymentId(), UTF_8).replace("+", "%20"), name);
  }
}
