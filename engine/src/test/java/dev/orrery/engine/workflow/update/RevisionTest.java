package dev.orrery.engine.workflow.update;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.update.InstanceRevision;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A deployment's numbered revisions, and going back to one. */
class RevisionTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private UpdateFixture updates;

  @BeforeEach
  void setUp() {
    updates = new UpdateFixture(fixture, folder);
  }

  private UpdateRequest toSize(int size) {
    return updates.to(UpdateBlueprints.of("web Plain " + size, "mail Plain 1"));
  }

  private void install() {
    updates.install(UpdateBlueprints.of("web Plain 1", "mail Plain 1"));
  }

  private void scaleBy(int delta) {
    assertThat(
            fixture
                .execute(
                    "scale", "{\"scalable_entity_name\": \"web\", \"delta\": %d}".formatted(delta))
                .error())
        .isEmpty();
  }

  private void failAtSize(int size) {
    fixture.task(
        "start",
        call ->
            call.subject().runner().properties().get("size").orElseThrow().equals(Value.of(size))
                ? Outcome.aborted("no")
                : Outcome.done());
  }

  private List<String> standings() {
    Map<String, InstanceRevision> all =
        fixture.await(orrery -> orrery.deployments().instanceRevisions(EngineFixture.ID));
    return fixture.instances().stream()
        .map(
            each -> {
              InstanceRevision at = all.get(each.id());
              return each.nodeId()
                  + at.number().map(" %d"::formatted).orElse("")
                  + (at.isStale() ? " stale" : "");
            })
        .sorted()
        .toList();
  }

  @Test
  void onlyAnotherPlanOrOtherFilesOrInputsMakeARevision() {
    fixture.deploy(folder, UpdateBlueprints.of("web Plain 1", "mail Plain 1"));
    assertThat(updates.history()).containsExactly("1 not_applied");
    assertThat(standings()).containsExactly("mail", "web");
    fixture.execute("install");
    scaleBy(2);
    scaleBy(-1);
    updates.finish(toSize(1));
    assertThat(updates.history()).containsExactly("1 succeeded");

    updates.finish(toSize(2).withOptions(UpdateOption.SKIP_REINSTALL));
    scaleBy(1);
    updates.finish(toSize(3).withOptions(UpdateOption.SKIP_REINSTALL));
    assertThat(standings()).containsExactly("mail 3", "web 1 stale", "web 1 stale", "web 2 stale");
  }

  @Test
  void goingBackKeepsScaledCounts() {
    install();
    updates.finish(toSize(2));
    scaleBy(1);

    assertThat(fixture.execute("update", "{\"to_revision\": 1}").error()).isEmpty();

    assertThat(updates.history()).containsExactly("1 succeeded", "2 succeeded", "3 succeeded as 1");
    assertThat(standings()).containsExactly("mail 3", "web 3", "web 3");
    assertThat(updates.preview(toSize(1)).changesNothing()).isTrue();
    fixture.assertVerifies();
  }

  @Test
  void aRevisionThatDoesNotExistOrComesWithOtherValuesIsRefused() {
    install();
    for (String number : List.of("0", "-1", "2", "18446744073709551617")) {
      assertThatThrownBy(() -> fixture.execute("update", "{\"to_revision\": " + number + "}"))
          .hasMessageContaining("only revision 1");
    }
    assertThatThrownBy(
            () -> fixture.execute("update", "{\"to_revision\": 1, \"inputs\": {\"a\": 1}}"))
        .hasMessageContaining("its own blueprint and inputs");
  }

  @Test
  void aFailedRevisionSucceedsWithItsResume() {
    install();
    scaleBy(2);
    failAtSize(2);
    String update = updates.run(toSize(2)).id();
    assertThat(updates.history()).containsExactly("1 succeeded", "2 failed");
    assertThat(standings()).containsExactly("mail 2", "web 1 stale", "web 1 stale", "web 2 stale");

    failAtSize(9);
    fixture.resume(update, true);
    assertThat(updates.history()).containsExactly("1 succeeded", "2 succeeded");
    assertThat(standings()).containsExactly("mail 2", "web 2", "web 2", "web 2");
  }

  @Test
  void aRollbackIsARevisionWithItsOwnOutcome() {
    install();
    scaleBy(2);
    failAtSize(2);
    updates.run(toSize(2).withOptions(UpdateOption.ROLLBACK_ON_FAILURE));
    assertThat(standings()).containsExactly("mail 3", "web 3", "web 3", "web 3");
    updates.failing("start", "web");
    updates.run(toSize(3).withOptions(UpdateOption.ROLLBACK_ON_FAILURE));

    assertThat(updates.history())
        .containsExactly(
            "1 succeeded", "2 rolled_back", "3 succeeded as 1", "4 rolled_back", "5 failed as 3");
  }
}
