package dev.orrery.engine.composition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Label;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Inheritance;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Workflows that reach beyond one deployment, and values that are followed back through several.
 */
class ChildDeploymentsTest {
  private static final String PLAIN =
      """
      node_templates:
        app:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              {create: test.link, start: test.start, pull: test.note, delete: test.note}
      capabilities:
        c: {value: 1}
      workflows:
        backup: {mapping: default_workflows.cloudify.plugins.workflows.pull, is_cascading: true}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private final List<String> noted = new ArrayList<>();
  private final Set<String> failing = new HashSet<>();

  @BeforeEach
  void script() {
    fixture.task(
        "note",
        call -> {
          noted.add(call.deploymentId());
          return failing.remove(call.deploymentId()) ? Outcome.aborted("no") : Outcome.done();
        });
  }

  private void install(String id, String more, String... parents) {
    Bundle bundle = EngineFixture.bundle(folder, PLAIN + more);
    DeploymentRequest request =
        DeploymentRequest.of(id, "tester")
            .withLabels(Stream.of(parents).map(each -> new Label(Label.PARENT, each)).toList());
    fixture.await(orrery -> orrery.deployments().apply(bundle, request));
    assertThat(fixture.execute(ExecutionRequest.of(id, "install", "tester")).error()).isEmpty();
  }

  private static String reading(String id) {
    return "outputs: {it: {value: {get_capability: [%s, c]}}}\n".formatted(id);
  }

  /** Has each key's deployment subscribe to its value's. */
  private void link(Map<String, String> links, Dependency.Kind kind, Mirror... mirrors) {
    fixture.task(
        "link",
        call -> {
          String other = links.get(call.deploymentId());
          if (other != null) {
            call.neighbourhood().subscribe(other, kind, List.of(mirrors), Optional.empty());
          }
          return Outcome.done();
        });
  }

  private void installEnvironment() {
    install(EngineFixture.ID, "");
    install("z-db", reading(EngineFixture.ID), EngineFixture.ID);
    install("a-web", reading("z-db"), EngineFixture.ID);
    install("cache", "", "a-web");
    install("stranger", "");
  }

  private static ExecutionRequest recursive() {
    return EngineFixture.request("uninstall")
        .withParameters(Arguments.of(Value.Dict.EMPTY.with("recursive", Value.of(true))));
  }

  @Test
  void aRecursiveUninstallTakesConsumersAndTheDeepestFirst() {
    installEnvironment();
    assertThatThrownBy(() -> fixture.execute("uninstall")).hasMessageContaining("is used by z-db");

    assertThat(fixture.execute(recursive()).error()).isEmpty();

    assertThat(noted).containsExactly("cache", "a-web", "z-db", EngineFixture.ID);
    fixture.assertVerifies();
  }

  @Test
  void anOutsiderThatUsesADescendantStopsItBeforeAnythingRuns() {
    installEnvironment();
    install("outsider", reading("z-db"));

    assertThatThrownBy(() -> fixture.execute(recursive()))
        .hasMessageContaining("'z-db' is used by outsider.");
    assertThat(noted).isEmpty();
    assertThat(fixture.execute(recursive().withForce(true)).error()).isEmpty();
  }

  @Test
  void labelsAndFunctionsInACircleStillEnd() {
    install(EngineFixture.ID, "", "b");
    install("a", reading("b"), EngineFixture.ID);
    install("b", reading("a"), "a");

    assertThat(fixture.execute(recursive()).error()).isEmpty();
    assertThat(noted).containsExactly("b", "a", EngineFixture.ID);
  }

  @Test
  void aChildThatANodeMadeIsLeftToThatNode() {
    link(Map.of(EngineFixture.ID, "part"), Dependency.Kind.CHILD);
    install("part", "", EngineFixture.ID);
    install("tenant", "", "part");
    install(EngineFixture.ID, "");

    fixture.execute(recursive());

    assertThat(noted).containsExactly("tenant", EngineFixture.ID);
  }

  @Test
  void aRecursiveUninstallEndsTheSameWhateverWriteACrashFollows() {
    for (int write = 1; write <= 40; write += 3) {
      fixture.begin(write);
      noted.clear();
      installEnvironment();
      int fatal = fixture.sandbox().writes() + write;
      fixture.sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == fatal);

      assertThat(fixture.execute(recursive()).error()).isEmpty();

      assertThat(noted.stream().distinct())
          .containsExactly("cache", "a-web", "z-db", EngineFixture.ID);
    }
  }

  @Test
  void aCascadingWorkflowGoesDownToChildrenAndResumesWhereOneFailed() {
    link(Map.of(EngineFixture.ID, "child", "child", "grandchild"), Dependency.Kind.CHILD);
    List.of("grandchild", "child", EngineFixture.ID).forEach(id -> install(id, ""));
    failing.add("grandchild");

    ExecutionInfo failed = fixture.execute("backup");
    assertThat(failed.error().orElseThrow()).contains("backup of 'grandchild' failed");
    assertThat(noted).containsExactly(EngineFixture.ID, "child", "grandchild");

    noted.clear();
    assertThat(fixture.resume(failed.id(), false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(noted).containsExactly("child", "grandchild");

    noted.clear();
    fixture.execute("pull");
    assertThat(noted).containsExactly(EngineFixture.ID);
    fixture.assertVerifies();
  }

  @Test
  void whyFollowsEachInheritedValueToTheWriteThatMadeIt() {
    link(
        Map.of(EngineFixture.ID, "relay", "relay", "db"),
        Dependency.Kind.PROXY,
        new Mirror(ValuePath.of("from"), Mirror.Section.OUTPUTS, Optional.empty()));
    fixture.task(
        "start",
        call -> {
          EngineFixture.raise(EngineFixture.own(call), "count");
          return Outcome.done();
        });
    install("db", "outputs: {port: {value: {get_attribute: [app, count]}}, fixed: {value: 7}}\n");
    install("relay", "outputs: {port: {value: {get_attribute: [app, from, port]}}}\n");
    install(EngineFixture.ID, "");
    fixture.execute(ExecutionRequest.of("db", "start", "mover"));
    fixture.await(orrery -> orrery.executions().whenIdle());
    Audit audit = fixture.await(orrery -> orrery.audit(EngineFixture.ID));

    assertThat(why(audit, "from.port").stream().map(ChildDeploymentsTest::trail))
        .containsExactly(
            "1 install < relay port < 1 install < db port < 1 install",
            "2 refresh_proxies < relay port < 2 refresh_proxies < db port < 2 start");
    assertThat(why(audit, "count")).singleElement().matches(own -> own.inherited().isEmpty());

    audit.export(folder.resolve("export"));
    assertThat(why(Audit.ofExport(folder.resolve("export")), "from").get(0).inherited())
        .singleElement()
        .matches(from -> from.deploymentId().equals("relay") && from.sources().isEmpty());
  }

  private static List<PropertyWrite> why(Audit audit, String property) {
    List<PropertyWrite> writes = new ArrayList<>();
    audit.why("app", ValuePath.parse(property), writes::add);
    return writes;
  }

  private static String trail(PropertyWrite write) {
    List<String> steps = new ArrayList<>();
    steps.add(write.value().orElseThrow().display() + " " + write.workflowId());
    for (Inheritance from : write.inherited()) {
      steps.add(from.deploymentId() + " " + from.path());
      from.sources().orElseThrow().forEach(source -> steps.add(trail(source.write())));
    }
    return String.join(" < ", steps);
  }
}
