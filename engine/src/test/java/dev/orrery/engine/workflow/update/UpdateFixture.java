package dev.orrery.engine.workflow.update;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.update.RevisionInfo;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Installs and updates the deployment of a {@link EngineFixture}, and tells what ran. */
record UpdateFixture(EngineFixture fixture, Path folder) {

  UpdateFixture install(String blueprint) {
    fixture.deploy(folder, blueprint);
    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    fixture.runs().clear();
    return this;
  }

  static UpdateRequest same() {
    return UpdateRequest.of(EngineFixture.ID, "tester").withTaskRetries(0);
  }

  UpdateRequest to(String blueprint) {
    return same().withFiles(EngineFixture.bundle(folder, blueprint));
  }

  UpdatePreview preview(UpdateRequest request) {
    return fixture.await(orrery -> orrery.deployments().previewUpdate(request)).value();
  }

  String start(UpdateRequest request) {
    return fixture.await(orrery -> orrery.deployments().update(request)).value().execution().id();
  }

  ExecutionInfo run(UpdateRequest request) {
    String id = start(request);
    return fixture.await(orrery -> orrery.executions().drive(id));
  }

  /** Runs an update that must succeed and leave nothing owed, and gives what it ran. */
  List<String> finish(UpdateRequest request) {
    fixture.runs().clear();
    assertThat(run(request).error()).isEmpty();
    requireSettled();
    return fixture.labels();
  }

  void requireSettled() {
    assertThat(fixture.instances())
        .flatMap(each -> each.systemProperties().entries().keySet())
        .noneMatch(key -> key.toString().startsWith("pending"));
  }

  /** Makes a task fail for one node, for as long as the returned switch is on. */
  AtomicBoolean failing(String task, String node) {
    AtomicBoolean on = new AtomicBoolean(true);
    fixture.task(
        task,
        call ->
            on.get() && call.subject().runner().nodeId().equals(node)
                ? Outcome.aborted("no")
                : Outcome.done());
    return on;
  }

  /** By node, the state of its instance. */
  Map<String, String> states() {
    return fixture.instances().stream()
        .collect(Collectors.toMap(NodeInstanceInfo::nodeId, each -> each.state().label()));
  }

  /** Each revision as {@code NUMBER OUTCOME}, and then the revision that it restores. */
  List<String> history() {
    List<RevisionInfo> all =
        fixture.await(orrery -> orrery.deployments().revisions(EngineFixture.ID));
    return all.stream()
        .map(
            each ->
                each.number()
                    + " "
                    + each.outcome().label()
                    + each.restores().map(" as %d"::formatted).orElse(""))
        .toList();
  }

  static List<String> treatments(UpdatePreview preview) {
    return preview.instances().stream()
        .map(each -> "%s %s: %s".formatted(each.treatment().label(), each.nodeId(), each.reason()))
        .toList();
  }
}
