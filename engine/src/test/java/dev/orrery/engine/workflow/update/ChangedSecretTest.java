package dev.orrery.engine.workflow.update;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedInstance;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Which instances a changed secret leaves stale, and what clears that. */
class ChangedSecretTest {
  private static final String READ = "{get_secret: word}";

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private UpdateFixture updates;

  @BeforeEach
  void createSecret() {
    updates = new UpdateFixture(fixture, folder);
    fixture.await(
        orrery -> orrery.secrets().create("word", "{\"a\": 1, \"b\": 1}", false, "tester"));
  }

  /** A node of size 0 has the secret as its size. */
  private static String reading(String... nodes) {
    return UpdateBlueprints.of(nodes).replace("size: 0", "size: " + READ);
  }

  private static String readingIn(String operation) {
    return UpdateBlueprints.of("db Plain 1")
        .replace(
            "test." + operation + "\n",
            "{implementation: test.%s, inputs: {word: {default: %s}}}\n"
                .formatted(operation, READ));
  }

  private void change(int a, int b) {
    fixture.await(
        orrery ->
            orrery
                .as("tester")
                .secrets()
                .update("word", "{\"a\": %d, \"b\": %d}".formatted(a, b), false));
  }

  private List<String> staleNodes() {
    Map<String, InstanceRevision> all =
        fixture.await(orrery -> orrery.deployments().instanceRevisions(EngineFixture.ID));
    return fixture.instances().stream()
        .filter(each -> all.get(each.id()).isStale())
        .map(NodeInstanceInfo::nodeId)
        .toList();
  }

  @Test
  void theNextUpdateActsOnTheUsersOnce() {
    updates.install(reading("db Plain 0", "api Updating 0", "mail Plain 1"));
    for (int value = 2; value <= 3; value++) {
      change(value, 1);
      assertThat(staleNodes()).containsExactlyInAnyOrder("db", "api");
      assertThat(UpdateFixture.treatments(updates.preview(UpdateFixture.same())))
          .hasSize(2)
          .allMatch(line -> line.contains(": the secret word changed"));
      assertThat(updates.finish(UpdateFixture.same()))
          .contains("db.create", "api.update")
          .doesNotContain("api.create", "mail.create");
      assertThat(staleNodes()).isEmpty();
      assertThat(updates.finish(UpdateFixture.same())).isEmpty();
    }
    assertThat(updates.history()).hasSize(1);
    fixture.assertVerifies();
  }

  @Test
  void onlyAValueThatDiffersFromTheInstancesCounts() {
    updates.install(
        UpdateBlueprints.of("a Plain 8", "b Plain 9", "copy Plain 7")
            .replace("size: 8", "size: {get_secret: [word, a]}")
            .replace("size: 9", "size: {get_secret: [word, b]}")
            .replace("size: 7", "size: {get_attribute: [b, size]}"));
    change(1, 1);
    assertThat(staleNodes()).isEmpty();
    change(2, 1);
    assertThat(staleNodes()).containsExactly("a");
    change(1, 1);
    assertThat(staleNodes()).isEmpty();
    change(1, 2);
    assertThat(staleNodes()).containsExactlyInAnyOrder("b", "copy");
  }

  @Test
  void aSkippedInstanceStaysStaleUntilItIsDeclaredUpToDate() {
    updates.install(reading("db Plain 0"));
    change(2, 1);
    assertThat(updates.finish(UpdateFixture.same().withOptions(UpdateOption.SKIP_REINSTALL)))
        .isEmpty();
    assertThat(staleNodes()).containsExactly("db");
    fixture.execute(
        "edit_instance",
        "{\"node_instance_id\": \"%s\", \"up_to_date\": true}"
            .formatted(fixture.instance("db").id()));
    assertThat(staleNodes()).isEmpty();
    assertThat(updates.finish(UpdateFixture.same())).isEmpty();
  }

  @Test
  void aChangeDuringAnUpdateInPlaceIsNotLost() {
    updates.install(reading("api Updating 0"));
    change(2, 1);
    fixture.taking("update", Duration.ofMinutes(1));
    String running = fixture.startUntil("update", "api.update");
    change(1, 1);
    assertThat(fixture.drive(running).error()).isEmpty();
    assertThat(staleNodes()).containsExactly("api");
  }

  @Test
  void aWrongValueThatIsFixedBeforeAResumeLeavesNothingStale() {
    fixture.deploy(folder, readingIn("create"));
    AtomicBoolean failing = updates.failing("create", "db");
    String install = fixture.execute("install").id();
    change(2, 1);
    failing.set(false);
    assertThat(fixture.resume(install, true).error()).isEmpty();
    assertThat(staleNodes()).isEmpty();
  }

  @Test
  void anInputOfDeleteMarksNothingButKeepsTheSecretInUse() {
    updates.install(readingIn("delete"));
    change(2, 1);
    assertThat(staleNodes()).isEmpty();
    // Only the revision that made the instance reads it now.
    updates.finish(
        updates.to(UpdateBlueprints.of("db Plain 2")).withOptions(UpdateOption.SKIP_REINSTALL));
    assertThatThrownBy(() -> fixture.await(orrery -> orrery.secrets().deleteUnused("word")))
        .hasMessageContaining("is used by demo (db)");
    updates.finish(UpdateFixture.same());
    fixture.await(orrery -> orrery.secrets().deleteUnused("word"));
    assertThat(fixture.<List<SecretInfo>>await(orrery -> orrery.secrets().list())).isEmpty();
  }

  @Test
  void aSecretThatIsDeletedAndCreatedAgainHasChanged() {
    updates.install(reading("db Plain 0"));
    fixture.await(orrery -> orrery.secrets().delete("word"));
    fixture.await(orrery -> orrery.secrets().create("word", "other", false, "tester"));
    assertThat(staleNodes()).containsExactly("db");
  }

  @Test
  void anAttemptThatIsRunningHasTheOldValue() {
    fixture.deploy(folder, readingIn("create"));
    fixture.taking("create", Duration.ofMinutes(1));
    String running = fixture.startUntil("install", "db.create");
    change(2, 1);
    assertThat(fixture.drive(running).error()).isEmpty();
    assertThat(staleNodes()).containsExactly("db");
  }

  @Test
  void anOperationThatChangesItSparesOnlyItsOwnInstance() {
    fixture.task(
        "start",
        call -> {
          if (call.neighbourhood().caller().part().startsWith("db")) {
            call.neighbourhood().call(orrery -> orrery.secrets().update("word", "other", false));
          }
          return Outcome.done();
        });
    fixture
        .taking("create", Duration.ofMinutes(1))
        .deploy(
            folder,
            reading("db Plain 0", "api Plain 0")
                .replace(
                    "api: {type: Plain,",
                    "api: {type: Plain, interfaces: {cloudify.interfaces.lifecycle: {create: test.slow}},"));
    fixture.taking("slow", Duration.ofHours(1));

    assertThat(fixture.execute("install").error()).isEmpty();
    assertThat(staleNodes()).containsExactly("api");
  }

  @Test
  void aListFollowsEachChangeOfASecretAndEachRevision() {
    updates.install(reading("db Plain 0", "mail Plain 1"));
    assertThat(listed()).noneMatch(InstanceRevision::isStale);
    change(2, 1);
    assertThat(listed()).filteredOn(InstanceRevision::isStale).hasSize(1);
    updates.finish(updates.to(reading("db Plain 0", "mail Plain 2")));
    assertThat(listed())
        .containsOnly(new InstanceRevision(Optional.of(2), Optional.empty(), List.of()));
    change(3, 1);
    assertThat(listed()).filteredOn(InstanceRevision::isStale).hasSize(1);
  }

  private List<InstanceRevision> listed() {
    return fixture.await(orrery -> orrery.lists().instances(ListQuery.where())).items().stream()
        .map(ListedInstance::revision)
        .toList();
  }

  @Test
  void aRelationshipThatReadsItIsEstablishedAgain() {
    updates.install(
        UpdateBlueprints.of("db Plain 1", "api Updating 1 greets:db")
            .replace(
                "{establish: test.establish}",
                "{establish: {implementation: test.establish, inputs: {word: {default: %s}}}}"
                    .formatted(READ)));
    change(2, 1);
    assertThat(updates.finish(UpdateFixture.same())).anyMatch(label -> label.contains("establish"));
    assertThat(staleNodes()).isEmpty();
  }
}
