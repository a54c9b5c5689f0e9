package dev.orrery.engine.workflow.update;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.Simulation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RollingUpdateTest {
  private static final String TYPES =
      """
      inputs: {v: {default: v1}}
      node_types:
        Web:
          derived_from: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              create:  {implementation: test.create, inputs: {v: {default: {get_input: v}}}}
              start: test.start
              stop: test.stop
              delete: test.delete
            cloudify.interfaces.validation: {check_status: test.check_status}
        InPlace:
          derived_from: Web
          interfaces:
            cloudify.interfaces.lifecycle:
              update: {implementation: test.update, inputs: {v: {default: {get_input: v}}}}
      relationships:
        uses:
          derived_from: cloudify.relationships.connected_to
          properties: {weight: {default: ""}}
          source_interfaces:
            cloudify.interfaces.relationship_lifecycle: {establish: test.establish, unlink: test.unlink}
      node_templates:
      """;
  private static final String ROOT = "cloudify.nodes.Root";
  private static final String BEHIND = node("web", "Web", 3) + node("lb", ROOT, 1, "uses:web");
  private static final String REGISTERING = node("lb", ROOT, 1) + node("web", "Web", 3, "uses:lb");
  private static final String IN_PLACE = node("web", "InPlace", 3);
  private static final String BAD = "{'inputs': {'v': 'bad'}}";
  private static final String BAD_AND_BACK =
      "{'inputs': {'v': 'bad'}, 'rollback_on_failure': true}";
  private static final String GOOD = "{'inputs': {'v': 'v2'}}";
  private static final ValuePath V = ValuePath.of("v");

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private UpdateFixture updates;

  private static String node(String id, String type, int count, String... links) {
    String relationships =
        Stream.of(links)
            .map(link -> link.replace("in:", "cloudify.relationships.contained_in:"))
            .map(link -> "{type: " + link.replace(":", ", target: ") + "}")
            .collect(Collectors.joining(", "));
    return "  %s: {type: %s, capabilities: {scalable: {properties: {default_instances: %d}}}, relationships: [%s]}\n"
        .formatted(id, type, count, relationships);
  }

  private static Outcome adopt(Invocation call) {
    EngineFixture.own(call).set(V, call.inputs().get("v").orElseThrow());
    return Outcome.done();
  }

  private static Outcome check(Invocation call) {
    return EngineFixture.own(call).get(V).equals(Optional.of(Value.of("bad")))
        ? Outcome.aborted("unwell")
        : Outcome.done();
  }

  private void install(String nodes) {
    fixture
        .task("create", RollingUpdateTest::adopt)
        .task("update", RollingUpdateTest::adopt)
        .task("check_status", RollingUpdateTest::check);
    updates = new UpdateFixture(fixture, folder).install(TYPES + nodes);
  }

  /**
   * What has run since this was last asked, such as {@code stop web2}. A link is named by its web.
   */
  private String ran(String operations) {
    Map<String, String> names = new HashMap<>();
    fixture.instances().forEach(each -> names.put(each.id(), each.nodeId() + each.index()));
    List<String> lines = new ArrayList<>();
    for (EngineFixture.Run run : fixture.runs()) {
      Subject subject = run.invocation().subject();
      String id =
          subject instanceof Subject.OfRelationship link && link.target().nodeId().equals("web")
              ? link.target().id()
              : subject.runner().id();
      if (run.invocation().task().matches(operations)) {
        lines.add(run.invocation().task() + " " + names.get(id));
      }
    }
    fixture.runs().clear();
    return String.join(", ", lines);
  }

  private List<String> webs() {
    return fixture.instances("web").stream()
        .map(
            each ->
                each.state().label()
                    + " "
                    + each.runtimeProperties().get("v").orElseThrow().display())
        .toList();
  }

  private static String forEachWeb(String steps) {
    return Stream.of("web1", "web2", "web3")
        .map(web -> steps.replace("#", web))
        .collect(Collectors.joining(", "));
  }

  private UpdateRequest toV2() {
    return UpdateFixture.same().withInputs(Arguments.none().withText("v", "v2"));
  }

  @Test
  void aBalancerThatIsTheSourceLetsGoFirstAndLinksAfterTheCheck() {
    install(BEHIND);

    assertThat(updates.preview(toV2()).notes())
        .contains("Reinstall, batch 3 of 3: %s.".formatted(fixture.instances("web").get(2).id()));
    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(ran(".*"))
        .isEqualTo(
            forEachWeb(
                "unlink #, stop #, delete #, create #, start #, check_status #, establish #"));
    updates.requireSettled();
  }

  @Test
  void aReplicaLeavesABalancerThatIsTheTargetBeforeItStops() {
    install(REGISTERING);

    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(ran(".*"))
        .isEqualTo(
            forEachWeb(
                "unlink #, stop #, delete #, create #, start #, establish #, check_status #"));
  }

  @Test
  void reinstallAndRestartRollOnlyWhenAsked() {
    install(BEHIND);

    assertThat(fixture.execute("restart", "{'max_unavailable': 1}").error()).isEmpty();
    assertThat(ran(".*"))
        .isEqualTo(forEachWeb("unlink #, stop #, start #, check_status #, establish #"));
    assertThat(
            fixture.execute("reinstall", "{'max_unavailable': '34%', 'node_ids': ['web']}").error())
        .isEmpty();
    assertThat(ran("unlink|delete|establish"))
        .isEqualTo(forEachWeb("unlink #, delete #, establish #"));
    updates.requireSettled();
    fixture.execute("restart");
    assertThat(ran(".*").replaceAll(" web.", ""))
        .isEqualTo("stop, stop, stop, start, start, start");
  }

  @ParameterizedTest
  @CsvSource({"100%, sssscccc", "2, ssccsscc", "50%, ssccsscc", "1%, scscscsc"})
  void theLimitSetsTheBatches(String limit, String order) {
    install(node("web", "Web", 4));

    fixture.execute("update", "{'inputs': {'v': 'v2'}, 'max_unavailable': '%s'}".formatted(limit));

    assertThat(ran("stop|create").replaceAll("(.)\\w+ web.(, )?", "$1")).isEqualTo(order);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "'0%'", "'101%'", "-1", "1.5", "'half'", "''"})
  void refusesWhatIsNoLimit(String limit) {
    install(IN_PLACE);

    for (String workflow : List.of("update", "reinstall", "restart")) {
      assertThatThrownBy(
              () -> fixture.execute(workflow, "{'max_unavailable': %s}".formatted(limit)))
          .hasMessageContaining("max_unavailable must be");
    }
  }

  @Test
  void aFailedBatchLeavesTheRestServingAndGoesFirstNextTime() {
    install(BEHIND);

    assertThat(fixture.execute("update", BAD).error()).get().asString().contains("unwell");
    assertThat(fixture.execute("update", BAD).error()).isPresent();
    assertThat(webs()).containsExactly("starting bad", "started v1", "started v1");
    assertThat(ran(".*")).doesNotContain("web2", "web3", "establish");

    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(ran("delete|establish")).isEqualTo(forEachWeb("delete #, establish #"));
    updates.requireSettled();
  }

  @Test
  void anUpdateBackRepairsOnlyWhatTheRolloutReached() {
    install(BEHIND);
    fixture.execute("update", BAD);
    fixture.runs().clear();

    assertThat(fixture.execute("update", "{'inputs': {'v': 'v1'}}").error()).isEmpty();
    assertThat(ran("delete|establish")).isEqualTo("delete web1, establish web1");
    updates.requireSettled();
  }

  @Test
  void aResumeGoesOnWithTheLaterBatches() {
    install(BEHIND);
    AtomicBoolean failing = updates.failing("check_status", "web");
    String id = fixture.execute("update", GOOD).id();
    failing.set(false);

    assertThat(fixture.resume(id, false).error()).isEmpty();
    assertThat(ran("delete|establish")).isEqualTo(forEachWeb("delete #, establish #"));
  }

  @Test
  void whatIsUnwellGoesFirst() {
    install(BEHIND);
    String third = fixture.instances("web").get(2).id();
    fixture.execute(
        "edit_instance", "{'node_instance_id': '%s', 'set': {'v': 'bad'}}".formatted(third));
    fixture.execute("check_status");

    fixture.execute("update", GOOD);

    assertThat(ran("delete")).isEqualTo("delete web3, delete web1, delete web2");
  }

  @Test
  void contentsGoWithTheirHostAndTargetsBeforeSources() {
    install(
        node("host", "Web", 2)
            + node("web", "Web", 1, "in:host", "uses:db")
            + node("dbhost", "Web", 2)
            + node("db", "Web", 1, "in:dbhost"));

    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(List.of(ran("delete|create").split(", ")))
        .containsSubsequence(
            "delete db1",
            "delete dbhost1",
            "create dbhost1",
            "create db1",
            "delete web1",
            "delete db2",
            "create db2",
            "create web1",
            "delete web2",
            "delete host2",
            "create web2");
    updates.requireSettled();
  }

  @Test
  void updatesInPlaceRollAndAFailedCheckDestroysNothing() {
    install(IN_PLACE);

    assertThat(fixture.execute("update", BAD_AND_BACK).error())
        .get()
        .asString()
        .contains("unwell", "rolled back");
    assertThat(ran("update|delete")).isEqualTo("update web1, update web1");
    assertThat(webs()).containsOnly("started v1");
    updates.requireSettled();
    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(ran(".*")).endsWith(forEachWeb("update #, check_status #"));
  }

  @Test
  void anInstanceThatFailsToUpdateIsBackBeforeTheNextBegins() {
    install(IN_PLACE);
    updates.failing("update", "web");

    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(ran("update|start")).isEqualTo(forEachWeb("update #, start #"));
    updates.requireSettled();
  }

  @Test
  void aChangedLinkIsMadeAgainInItsSourcesBatch() {
    String nodes = node("lb", ROOT, 1) + node("web", "InPlace", 3, "uses:lb");
    install(nodes);

    updates.finish(
        updates.to(TYPES + nodes.replace("target: lb", "target: lb, properties: {weight: heavy}")));

    assertThat(ran("unlink|update|establish"))
        .isEqualTo(forEachWeb("unlink #, update #, establish #"));
  }

  @Test
  void goingBackRestoresWhatWasRemovedAndRemovesWhatWasAdded() {
    install(BEHIND + node("old", "Web", 1));
    List<String> ids = fixture.instances().stream().map(NodeInstanceInfo::id).toList();
    String second = fixture.instances("web").get(1).id();
    fixture.task(
        "start",
        call ->
            call.subject().runner().id().equals(second)
                    && EngineFixture.own(call).get(V).orElseThrow().display().equals("v2")
                ? Outcome.aborted("no")
                : Outcome.done());

    ExecutionInfo ended =
        updates.run(
            toV2()
                .withFiles(EngineFixture.bundle(folder, TYPES + BEHIND + node("added", "Web", 1)))
                .withOptions(UpdateOption.ROLLBACK_ON_FAILURE));

    assertThat(ended.error()).get().asString().contains("failed: no; rolled back");
    assertThat(fixture.runs("added.delete")).hasSize(1);
    assertThat(ran("unlink|establish"))
        .isEqualTo(
            "unlink web1, establish web1, unlink web2, establish web2, unlink web1, establish web1");
    assertThat(fixture.instances())
        .allMatch(each -> each.state() == InstanceState.STARTED)
        .extracting(NodeInstanceInfo::id)
        .isEqualTo(ids);
    assertThat(webs()).containsOnly("started v1");
    assertThat(updates.preview(UpdateFixture.same()).changesNothing()).isTrue();
    assertThatThrownBy(() -> fixture.resume(ended.id(), false)).hasMessageContaining("rolled back");
    fixture.assertVerifies();
  }

  @Test
  void thePreviewNamesWhatStaysStale() {
    install(BEHIND);

    assertThat(updates.preview(toV2().withOptions(UpdateOption.SKIP_REINSTALL)).notes())
        .anyMatch(note -> note.startsWith("Still stale after this update: web_"));
  }

  private static String reader(String id, String producer) {
    return "  %s: {type: Web, interfaces: {cloudify.interfaces.lifecycle: {create: {implementation: test.create, inputs: {v: {get_attribute: [%s, v]}}}}}, relationships: [{type: uses, target: %<s}]}\n"
        .formatted(id, producer);
  }

  @Test
  void aChangedAttributeReachesItsConsumersAndTheirs() {
    install(node("db", "Web", 1) + reader("api", "db") + reader("web", "api"));

    assertThat(updates.preview(toV2()).notes())
        .anyMatch(note -> note.startsWith("web may change: it took an attribute of api"));
    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(ran("create")).isEqualTo("create db1, create api1, create web1");
    assertThat(webs()).containsExactly("started v2");

    updates.finish(UpdateFixture.same().withReinstallList(List.of(fixture.instance("db").id())));
    assertThat(ran("create")).isEqualTo("create db1");
  }

  @Test
  void aConsumerThatWasSkippedIsLeftToTheNextUpdate() {
    install(node("db", "InPlace", 1) + reader("web", "db"));
    fixture.execute("update", "{'inputs': {'v': 'v2'}, 'skip_reinstall': true}");

    assertThat(UpdateFixture.treatments(updates.preview(UpdateFixture.same())))
        .singleElement()
        .asString()
        .startsWith("reinstall web: an attribute");
    updates.finish(UpdateFixture.same());
    assertThat(webs()).containsExactly("started v2");
  }

  @Test
  void eventsGrowInProportionToTheInstances() {
    assertThat(eventsToRoll(24)).isLessThan(eventsToRoll(6) * 4);
  }

  private int eventsToRoll(int instances) {
    fixture.begin(1);
    install(node("web", "Web", instances) + node("lb", ROOT, 1, "uses:web"));
    int before = fixture.journal().size();
    assertThat(fixture.execute("update", "{'inputs': {'v': 'v2'}, 'max_unavailable': 1}").error())
        .isEmpty();
    return fixture.journal().size() - before;
  }

  /** The stubs watch the world of every run, the crashed ones too. */
  @ParameterizedTest
  @ValueSource(strings = {GOOD, BAD_AND_BACK})
  void afterACrashAtAnyWriteNoMoreThanOneIsEverDown(String parameters) {
    Set<String> down = new HashSet<>();
    Set<Integer> counts = new TreeSet<>();
    Function<Boolean, Script> linking =
        up ->
            Script.doing(
                call -> {
                  String web = ((Subject.OfRelationship) call.subject()).target().id();
                  var unused = up ? down.remove(web) : down.add(web);
                  counts.add(down.size());
                  return Outcome.done();
                });
    Script stopping =
        Script.doing(
            call ->
                down.contains(call.subject().runner().id())
                    ? Outcome.done()
                    : Outcome.aborted("it still serves"));

    Findings findings =
        Simulation.of(
                EngineFixture.bundle(
                    folder, TYPES + node("web", "Web", 2) + node("lb", ROOT, 1, "uses:web")))
            .after("install")
            .on("web", "create", Script.doing(RollingUpdateTest::adopt))
            .on("web", "validation.check_status", Script.doing(RollingUpdateTest::check))
            .on("web", "stop", stopping)
            .on("lb>web", "unlink", linking.apply(false))
            .on("lb>web", "establish", linking.apply(true))
            .sweep("update", Arguments.of((Value.Dict) EngineFixture.json(parameters)));

    assertThat(
            findings
                .baseline()
                .execution()
                .error()
                .map(error -> error.endsWith("before the update")))
        .isEqualTo(Optional.of(true).filter(any -> parameters.contains("bad")));
    assertThat(findings.baseline().instances())
        .allMatch(each -> each.state() == InstanceState.STARTED);
    assertThat(findings.runs()).isGreaterThan(20);
    assertThat(findings.deviations()).isEmpty();
    assertThat(counts).containsExactly(0, 1);
  }

  private List<String> stale() {
    Map<String, InstanceRevision> all =
        fixture.await(orrery -> orrery.deployments().instanceRevisions(EngineFixture.ID));
    return fixture.instances().stream()
        .filter(each -> all.get(each.id()).isStale())
        .map(each -> each.nodeId() + each.index())
        .toList();
  }

  private static final String HEALING =
      "  web: {type: InPlace, capabilities: {scalable: {properties: {default_instances: 3}}}, interfaces: {cloudify.interfaces.lifecycle: {heal: test.heal}, cloudify.interfaces.validation: {check_status: {implementation: test.check_status, inputs: {v: {get_input: v}}}}}}\n";

  @Test
  void theFirstCheckAsksForTheValuesThatAnInstanceHas() {
    install(HEALING);
    fixture.task(
        "check_status",
        call ->
            EngineFixture.own(call).get(V).equals(call.inputs().get("v"))
                ? Outcome.done()
                : Outcome.aborted("another version"));
    assertThat(fixture.execute("update", GOOD).error()).isEmpty();
    assertThat(ran("heal|update|delete")).isEqualTo(forEachWeb("update #"));
  }

  @Test
  void aFailedHealHoldsBackTheLaterBatches() {
    install(HEALING);
    updates.failing("check_status", "web");
    updates.failing("heal", "web");
    assertThat(fixture.execute("update", GOOD).error()).isPresent();
    assertThat(ran("heal|update|delete")).isEqualTo("heal web1, delete web1");
  }

  private static String linked(String id, String target, String operation, String end) {
    return "  %s: {type: Web, interfaces: {cloudify.interfaces.lifecycle: {create: {implementation: test.create, inputs: {v: fixed}}}}, relationships: [{type: uses, target: %s, source_interfaces: {cloudify.interfaces.relationship_lifecycle: {%s: {implementation: test.%<s, inputs: {v: {get_attribute: [%s, v]}}}}}}]}\n"
        .formatted(id, target, operation, end);
  }

  @Test
  void removingARelationshipThatReadAnAttributeLeavesItsSourceAlone() {
    String web = linked("web", "cache", "preconfigure", "TARGET");
    install(node("cache", "Web", 1) + web);
    updates.finish(updates.to(TYPES + web.replaceAll(", relationships: .*", "}")));
    assertThat(fixture.labels()).contains("cache.delete").doesNotContain("web.delete");
  }

  @Test
  void aLinkIsMadeAgainWhenWhatItsEstablishTookHasChanged() {
    install(IN_PLACE + linked("lb", "web", "establish", "TARGET"));
    assertThat(updates.preview(toV2()).notes())
        .anyMatch(note -> note.startsWith("A relationship of lb"));
    updates.finish(toV2());
    assertThat(ran("unlink|establish|delete")).isEqualTo(forEachWeb("unlink #, establish #"));

    fixture.execute("update", "{'inputs': {'v': 'v3'}, 'skip_install': true}");
    assertThat(stale()).containsExactly("lb1");
    updates.finish(UpdateFixture.same());
    assertThat(ran("unlink|establish")).isEqualTo(forEachWeb("unlink #, establish #"));

    fixture.execute("update", "{'inputs': {'v': 'v4'}, 'force_reinstall': true}");
    assertThat(ran("establish")).isEqualTo(forEachWeb("establish #"));
    updates.requireSettled();
  }

  private static String readers(String version) {
    return reader("web", "db")
        .replace(
            "type: Web,",
            "type: Web, capabilities: {scalable: {properties: {default_instances: 3}}},")
        .replace("inputs: {", "inputs: {version: " + version + ", ");
  }

  @Test
  void aConsumerStillFollowsAnAttributeWhenItsOwnChangeIsCalledOff() {
    String db = node("db", "InPlace", 1);
    install(db + readers("one"));
    AtomicBoolean failing = updates.failing("start", "web");
    assertThat(
            updates
                .run(toV2().withFiles(EngineFixture.bundle(folder, TYPES + db + readers("two"))))
                .error())
        .isPresent();
    failing.set(false);
    UpdateRequest back = updates.to(TYPES + db + readers("one"));
    assertThat(updates.preview(back).notes())
        .anyMatch(note -> note.startsWith("An earlier update changed"));
    updates.finish(back);
    assertThat(webs()).containsOnly("started v2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"one", "two"})
  void goingBackLeavesAloneTheConsumersThatWereNeverReached(String version) {
    String db = node("db", "InPlace", 1);
    install(db + readers("one"));
    fixture.task(
        "start",
        call ->
            EngineFixture.own(call).get(V).equals(Optional.of(Value.of("v2")))
                ? Outcome.aborted("no")
                : Outcome.done());
    ExecutionInfo ended =
        updates.run(
            toV2()
                .withFiles(EngineFixture.bundle(folder, TYPES + db + readers(version)))
                .withOptions(UpdateOption.ROLLBACK_ON_FAILURE));
    assertThat(ended.error()).get().asString().contains("rolled back");
    assertThat(ran("delete")).isEqualTo("delete web1, delete web1");
    assertThat(webs()).containsOnly("started v1");
    updates.requireSettled();
  }

  @Test
  void whatARestartLeftStoppedIsReportedAndNotLinkedByAnUpdate() {
    install(BEHIND);
    AtomicBoolean failing = updates.failing("start", "web");
    assertThat(fixture.execute("restart", "{'max_unavailable': 1}").error()).isPresent();
    assertThat(fixture.execute("update").error()).isEmpty();
    assertThat(ran("establish")).isEmpty();
    assertThat(stale()).containsExactlyInAnyOrder("web1", "lb1");
    assertThat(
            ValuePath.of("status", "ok").find(fixture.instances("web").get(0).systemProperties()))
        .contains(Value.of(false));

    failing.set(false);
    fixture.execute("start");
    updates.finish(UpdateFixture.same());
    assertThat(ran("establish")).isEqualTo("establish web1");
  }

  @Test
  void aRestartDoesNotForgetWhichInstancesARolloutNeverReached() {
    install(BEHIND);
    fixture.execute("update", BAD);
    assertThat(fixture.execute("restart", "{'max_unavailable': 1}").error()).isEmpty();
    updates.finish(UpdateFixture.same().withInputs(Arguments.none().withText("v", "v1")));
    assertThat(ran("delete")).isEqualTo("delete web1");
  }
}
