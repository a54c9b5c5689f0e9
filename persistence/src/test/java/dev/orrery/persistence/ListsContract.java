package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.USER;
import static dev.orrery.persistence.EnginesFixture.await;
import static dev.orrery.persistence.EnginesFixture.finish;
import static dev.orrery.persistence.EnginesFixture.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Label;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedAct;
import dev.orrery.api.list.ListedEvent;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.api.list.ListedInstance;
import dev.orrery.api.list.Lists;
import dev.orrery.api.list.ResultPage;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.persistence.api.Storages;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.store.SqlStorage;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the lists promise on every database. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ListsContract {
  private static final ListQuery ALL = ListQuery.where();

  @TempDir Path folder;
  EnginesFixture engines;
  Storage storage;
  Orrery orrery;

  abstract Storage open(String name);

  @BeforeEach
  void begin() {
    engines = new EnginesFixture(folder);
    storage = open("store");
    orrery = engineOn(storage);
  }

  Orrery engineOn(Storage store) {
    return engines
        .engine(
            store,
            invocation -> {
              invocation.log(LogLevel.INFO, "Grüße 100%");
              return Outcome.done();
            })
        .autonomous(false)
        .build();
  }

  @AfterEach
  void end() {
    orrery.close();
  }

  String install(String id) throws IOException {
    engines.create(orrery, id);
    String execution = start(orrery, id, "install");
    finish(orrery, execution);
    return execution;
  }

  @Test
  void aCallerSeesEachOfItsWrites() throws IOException {
    engines.create(orrery, "a");
    assertThat(deployments()).containsExactly("a");
    assertThat(instanceStates()).containsExactly(InstanceState.UNINITIALIZED);

    String execution = start(orrery, "a", "install");
    finish(orrery, execution);

    assertThat(instanceStates()).containsExactly(InstanceState.STARTED);
    assertThat(await(orrery.lists().instances(ALL)).items())
        .map(ListedInstance::info)
        .isEqualTo(await(orrery.deployments().instances("a")));
    assertThat(await(orrery.lists().executions(ALL)).items())
        .map(each -> each.execution().workflowId() + " " + each.execution().status().label())
        .containsExactly("create_deployment_environment terminated", "install terminated");
    assertThat(events(Condition.is("execution_id", execution)))
        .map(
            each ->
                each.eventType().isEmpty()
                    ? each.nodeId() + ": " + each.message()
                    : each.eventType())
        .startsWith("workflow_started")
        .contains("task_started", "store: Grüße 100%", "task_succeeded")
        .endsWith("workflow_succeeded");
  }

  @Test
  void totalsAndPagesAgreeWithTheWholeList() throws IOException {
    String execution = install("a");
    install("b");
    finish(orrery, start(orrery, "a", "uninstall"));

    for (ListQuery query :
        List.of(
            ALL,
            ListQuery.where(Condition.is("deployment_id", "a")),
            ListQuery.where(
                Condition.is("execution_id", execution), Condition.is("type", ListedEvent.EVENT)),
            ListQuery.where(Condition.is("event_type", "workflow_node_event")),
            ListQuery.where(Condition.is("level", "")),
            ListQuery.where(
                Condition.is("event_type", "workflow_node_event"),
                Condition.is("deployment_id", "a")))) {
      List<ListedEvent> whole = await(orrery.lists().events(query)).items();
      assertThat(await(orrery.lists().events(query.page(2, 3))))
          .isEqualTo(new ResultPage<>(whole.subList(2, 5), whole.size()));
      assertThat(await(orrery.lists().events(query.page(1000, 3))).total()).isEqualTo(whole.size());
      ListQuery backwards =
          new ListQuery(query.conditions(), List.of(ListQuery.Sort.parse("-timestamp")), 0, 1);
      assertThat(await(orrery.lists().events(backwards)).items())
          .containsExactly(whole.get(whole.size() - 1));
    }
    assertThat(
            await(
                    orrery
                        .lists()
                        .instances(ListQuery.where(Condition.is("state", "started")).page(0, 0)))
                .total())
        .isEqualTo(1);
  }

  @Test
  void sqlAgreesWithEachOperatorsDefinition() throws IOException {
    Map<String, List<String>> teams =
        Map.of("a_1", List.of("Öl"), "ab1", List.of("Öl", "100%"), "B", List.of());
    for (var each : teams.entrySet()) {
      engines.create(orrery, each.getKey());
      await(
          orrery
              .deployments()
              .addLabels(
                  each.getKey(),
                  each.getValue().stream().map(value -> new Label("team", value)).toList(),
                  USER));
    }

    for (Condition.Operator operator : Condition.Operator.values()) {
      for (List<String> values :
          List.of(
              List.<String>of(),
              List.of("_"),
              List.of("b"),
              List.of("Öl"),
              List.of("ab1", "100%"),
              List.of("'!"))) {
        Condition condition = new Condition(operator.isOnLabel() ? "Team" : "id", operator, values);
        assertThat(deployments(condition))
            .as("%s", condition)
            .isEqualTo(
                teams.keySet().stream()
                    .filter(
                        id -> condition.accepts(operator.isOnLabel() ? teams.get(id) : List.of(id)))
                    .sorted()
                    .toList());
      }
    }
    assertThat(deployments(Condition.of("keywords", Condition.Operator.SEARCH, "TEAM: öL")))
        .containsExactly("a_1", "ab1");
    assertThat(await(orrery.lists().labelKeys())).containsExactly("team");
    assertThat(await(orrery.lists().labelValues("Team"))).containsExactly("100%", "Öl");
    assertThatThrownBy(() -> deployments(Condition.is("1 = 1 OR id", "x")))
        .hasMessageContaining("there is no field");
  }

  @Test
  void aRebuildAndARestoreGiveTheSameLists() throws IOException {
    install("a");
    List<Object> early = everything(orrery);
    install("b");
    ExecutionInfo real = await(orrery.executions().get(start(orrery, "a", "uninstall")));
    finish(orrery, real.id());
    await(orrery.lists().addDryRun(ListedExecution.dryRun(real, USER, Instant.now()).execution()));
    List<Object> before = everything(orrery);
    assertThat(before).isNotEqualTo(early);

    await(orrery.lists().rebuild());
    assertThat(everything(orrery)).isEqualTo(before);

    Path backup = folder.resolve("backup");
    Storages.backUp(storage, backup);
    Storage restored = open("restored");
    Storages.restore(restored, backup);
    try (Orrery other = engineOn(restored)) {
      assertThat(everything(other)).isEqualTo(before);
    }
  }

  @Test
  void aPurgeLeavesNoRowEvenIfNobodyListedTheDeletion() throws IOException {
    install("a");
    assertThat(everything(orrery)).isNotEmpty();

    await(orrery.deployments().delete("a", true, USER));
    await(orrery.deployments().purge("a", USER));

    for (String table :
        List.of(
            "deployments", "executions", "progress", "nodes", "instances", "events", "counts")) {
      assertThat(database().<Long>read(sql -> sql.number("SELECT COUNT(*) FROM listed_" + table)))
          .as(table)
          .isZero();
    }
  }

  @Test
  void aDeploymentThatIsMadeAgainHasNothingOfItsFormerLife() throws IOException {
    install("a");
    assertThat(events()).isNotEmpty();
    await(orrery.deployments().delete("a", true, USER));
    engines.create(orrery, "a");

    assertThat(events()).isEmpty();
    assertThat(instanceStates()).containsExactly(InstanceState.UNINITIALIZED);
    assertThat(await(orrery.lists().executions(ALL.page(0, 0))).total()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anArchiveTakesOnlyItsEventsOutOfTheLists(boolean listedBefore) throws IOException {
    engines.create(orrery, "a");
    assertThat(deployments()).containsExactly("a");
    assertThat(events()).isEmpty();
    assertThat(await(orrery.lists().acts(ALL)).items()).isNotEmpty();
    finish(orrery, start(orrery, "a", "install"));
    if (listedBefore) {
      assertThat(events()).isNotEmpty();
    }

    assertThat(Archive.create(orrery, "a", Instant.MAX, folder.resolve("archive"), USER))
        .isPresent();
    String later = start(orrery, "a", "reinstall");
    finish(orrery, later);

    assertThat(events()).isNotEmpty().allMatch(each -> each.executionId().equals(later));
    assertThat(await(orrery.lists().executions(ALL)).items()).hasSize(3);
    assertThat(await(orrery.lists().instances(ALL)).items())
        .map(ListedInstance::info)
        .isEqualTo(await(orrery.deployments().instances("a")));
    List<Object> before = everything(orrery);
    ResultPage<ListedAct> acts = await(orrery.lists().acts(ALL));
    await(orrery.lists().rebuild());
    assertThat(everything(orrery)).isEqualTo(before);
    assertThat(await(orrery.lists().acts(ALL))).isEqualTo(acts);
  }

  @Test
  void aDamagedRowIsReportedAndThenMadeAnew() throws IOException {
    install("a");
    List<ListedEvent> before = events();
    database().write(sql -> sql.update("UPDATE listed_events SET message = 'changed'"));

    assertThatThrownBy(this::events).hasMessageContaining("does not fit its checksum");
    assertThat(events()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "deployment-created, checksum", "execution-started, checksum", "operation-started, checksum",
    "deployment-created, NULL", "execution-started, NULL", "operation-started, NULL"
  })
  void aDamagedEventStopsOnlyTheListsThatNeedIt(String type, String checksum) throws IOException {
    install("a");
    String sound = install("b");
    ResultPage<ListedExecution> executions = await(orrery.lists().executions(ALL));
    List<ListedEvent> events = events(Condition.is("deployment_id", "b"));
    String damage =
        "UPDATE event_journal SET event_payload = ?, checksum = %s WHERE ordering = (SELECT MIN(ordering) FROM event_journal WHERE event_ser_manifest = ?)";
    database().write(sql -> sql.update(damage.formatted(checksum), new byte[] {'{'}, type));

    await(orrery.lists().rebuild());

    assertThat(deployments()).containsExactly("a", "b");
    assertThat(await(orrery.lists().executions(ALL))).isEqualTo(executions);
    assertThat(events(Condition.is("deployment_id", "b"))).isEqualTo(events);
    assertThat(events(Condition.is("execution_id", sound))).isEqualTo(events);
    String instance = await(orrery.deployments().instances("b")).get(0).id();
    assertThat(
            await(orrery.lists().instances(ListQuery.where(Condition.is("id", instance)))).items())
        .hasSize(1);
    assertThatThrownBy(this::events).hasMessageContaining("incomplete").hasMessageContaining(type);
    assertThatThrownBy(() -> events(Condition.is("deployment_id", "a"))).hasMessageContaining(type);
    assertThatThrownBy(this::instanceStates).hasMessageContaining(type);
    if (type.equals("operation-started")) {
      assertThat(await(orrery.lists().acts(ALL)).items()).isNotEmpty();
    } else {
      assertThatThrownBy(() -> await(orrery.lists().acts(ALL))).hasMessageContaining(type);
    }
  }

  @Test
  void aPageLeavesOutLargeParameters() throws IOException {
    engines.create(orrery, "a");
    String large = "x".repeat(100_000);
    ExecutionRequest request =
        ExecutionRequest.of("a", "install", USER)
            .withCustomParameters(true)
            .withParameters(Arguments.none().withText("manifest", large));
    String id = await(orrery.executions().start(request)).id();

    ListedExecution listed =
        await(orrery.lists().executions(ListQuery.where(Condition.is("id", id)))).items().get(0);

    assertThat(listed.abridged()).isTrue();
    assertThat(listed.execution().parameters().entries()).isEmpty();
    assertThat(await(orrery.lists().whole(id)).parameters().get("manifest"))
        .contains(Value.of(large));
  }

  private Database database() {
    return ((SqlStorage) storage).database();
  }

  static List<Object> everything(Orrery engine) {
    Lists lists = engine.lists();
    return Stream.of(ALL, ALL.page(0, 1))
        .<Object>flatMap(
            query ->
                Stream.of(
                    await(lists.deployments(query)),
                    await(lists.executions(query)),
                    await(lists.nodes(query)),
                    await(lists.instances(query)),
                    await(lists.events(query))))
        .toList();
  }

  private List<String> deployments(Condition... conditions) {
    return await(orrery.lists().deployments(ListQuery.where(conditions))).items().stream()
        .map(each -> each.info().id())
        .toList();
  }

  List<ListedEvent> events(Condition... conditions) {
    return await(orrery.lists().events(ListQuery.where(conditions))).items();
  }

  private List<InstanceState> instanceStates() {
    return await(orrery.lists().instances(ALL)).items().stream()
        .map(each -> each.info().state())
        .toList();
  }
}
