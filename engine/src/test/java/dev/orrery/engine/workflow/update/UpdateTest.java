package dev.orrery.engine.workflow.update;

import static dev.orrery.engine.workflow.update.UpdateFixture.same;
import static dev.orrery.engine.workflow.update.UpdateFixture.treatments;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.JournalRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UpdateTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private UpdateFixture updates;

  @BeforeEach
  void prepare() {
    updates = new UpdateFixture(fixture, folder);
  }

  @Test
  void doesWhatItsPreviewSaysAndRunsNoRelationshipOperationTwice() {
    UpdateRequest request = updates.install(UpdateBlueprints.BEFORE).to(UpdateBlueprints.AFTER);
    String db = fixture.instance("db").id();

    UpdatePreview preview = updates.preview(request);
    List<String> ran = updates.finish(request);

    assertThat(treatments(preview))
        .containsExactlyInAnyOrder(
            "reinstall db: property size changed, and it has no update operation",
            "reinstall schema: its container, db, is reinstalled",
            "reinstall queue: property size changed, and it has no update operation",
            "install cache: the node is new",
            "update api: property size changed; if its update fails, it is reinstalled",
            "uninstall legacy: the node is gone");
    assertThat(preview.links())
        .extracting(link -> link.kind().label() + " " + link.target().replaceAll("_.*", ""))
        .containsExactlyInAnyOrder("remove legacy", "remove mail", "add cache#1", "add mail");
    assertThat(ran)
        .doesNotHaveDuplicates()
        .containsSubsequence(
            "web>mail.source.unlink",
            "legacy.delete",
            "api.preupdate",
            "api.update",
            "api>queue.target.unlink",
            "queue.delete",
            "queue.start",
            "api>queue.source.establish",
            "api>mail.target.establish")
        .containsSubsequence(
            "web>db.source.unlink",
            "schema.delete",
            "db.delete",
            "db.start",
            "cache.start",
            "web>cache.source.establish")
        .contains(
            "web>db.target.establish", "web>schema.source.establish", "web>legacy.target.unlink")
        .doesNotContain("web.stop", "api.stop", "mail.stop", "api>mail.source.unlink");
    assertThat(updates.states())
        .hasSize(7)
        .doesNotContainKey("legacy")
        .allSatisfy((node, state) -> assertThat(state).isEqualTo("started"));
    assertThat(fixture.instance("db").id()).isEqualTo(db);
    assertThat(updates.preview(request).changesNothing()).isTrue();
    assertThat(updates.finish(request)).isEmpty();
  }

  @Test
  void takesDownUnderTheOldPlanAndFiles() throws IOException {
    List<String> seen = new ArrayList<>();
    EngineFixture.Task looking =
        call -> {
          String size = call.subject().runner().properties().get("size").orElseThrow().display();
          seen.add(
              call.task()
                  + " "
                  + size
                  + " "
                  + new String(call.resource("note.txt").orElseThrow(), UTF_8));
          return Outcome.done();
        };
    Files.writeString(folder.resolve("note.txt"), "old");
    updates.install(UpdateBlueprints.of("gone Plain 1", "db Plain 2"));
    fixture.task("create", looking).task("delete", looking);
    Files.writeString(folder.resolve("note.txt"), "new");

    updates.finish(updates.to(UpdateBlueprints.of("db Plain 3")));

    assertThat(seen).containsExactlyInAnyOrder("delete 1 old", "delete 2 old", "create 3 new");
  }

  @ParameterizedTest
  @CsvSource({
    "SKIP_INSTALL,    gone.stop gone.delete plain.stop plain.delete plain.create plain.start soft.preupdate soft.update",
    "SKIP_UNINSTALL,  plain.stop plain.delete plain.create plain.start soft.preupdate soft.update new.create new.start",
    "SKIP_REINSTALL,  gone.stop gone.delete soft.preupdate soft.update new.create new.start",
    "FORCE_REINSTALL, gone.stop gone.delete plain.stop plain.delete plain.create plain.start soft.stop soft.delete soft.create soft.start new.create new.start"
  })
  void obeysItsSwitches(UpdateOption option, String expected) {
    updates.install(UpdateBlueprints.of("gone Plain 1", "plain Plain 1", "soft Updating 1"));

    List<String> ran =
        updates.finish(
            updates
                .to(UpdateBlueprints.of("new Plain 1", "plain Plain 2", "soft Updating 2"))
                .withOptions(option));

    assertThat(ran).containsExactlyInAnyOrder(expected.split(" "));
    assertThat(updates.finish(same().withOptions(option))).isEmpty();
  }

  @Test
  void reinstallsWhatIsListedEvenWhenReinstallingIsSkipped() {
    updates.install(UpdateBlueprints.of("host Plain 1", "app Plain 1 in:host", "other Plain 1"));

    List<String> ran =
        updates.finish(
            same()
                .withReinstallList(List.of(fixture.instance("host").id()))
                .withOptions(UpdateOption.SKIP_REINSTALL));

    assertThat(ran)
        .containsExactly(
            "app.stop",
            "app.delete",
            "host.stop",
            "host.delete",
            "host.create",
            "host.start",
            "app.create",
            "app.start");
  }

  @Test
  void reinstallsAnInstanceWhoseUpdateFailsWithItsContentsAndStillUpdatesItsSources() {
    updates.install(
        UpdateBlueprints.of(
            "host Updating 1", "app Updating 1 in:host", "web Updating 1 uses:host"));
    updates.failing("update", "host");

    List<String> ran =
        updates.finish(
            updates.to(
                UpdateBlueprints.of(
                    "host Updating 2", "app Updating 2 in:host", "web Updating 2 uses:host")));

    assertThat(ran)
        .doesNotHaveDuplicates()
        .containsSubsequence(
            "host.update", "web.update", "app.delete", "host.delete", "host.start", "app.start")
        .contains("web>host.source.unlink", "web>host.source.establish")
        .doesNotContain("app.update", "web.stop");
  }

  @Test
  void failsWhenAnUpdateFailsAndReinstallingIsSkipped() {
    updates.install(UpdateBlueprints.of("web Updating 1"));
    AtomicBoolean failing = updates.failing("update", "web");

    ExecutionInfo ended =
        updates.run(
            updates
                .to(UpdateBlueprints.of("web Updating 2"))
                .withOptions(UpdateOption.SKIP_REINSTALL));
    failing.set(false);

    assertThat(ended.status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(updates.finish(same())).containsExactly("web.preupdate", "web.update");
  }

  @Test
  void updatesWhatHasChangedOrDriftedAndSparesWhatCannotBeChecked() {
    updates.install(
        UpdateBlueprints.of("calm Drifting 1", "adrift Drifting 1", "broken Drifting 1"));
    fixture.task(
        "check_drift",
        call ->
            switch (call.subject().runner().nodeId()) {
              case "adrift" -> Outcome.done(Value.of("size"));
              case "broken" -> Outcome.failed("no");
              default -> Outcome.done();
            });

    ExecutionInfo ended =
        updates.run(
            updates
                .to(
                    UpdateBlueprints.of(
                        "calm Drifting 2", "adrift Drifting 1", "broken Drifting 1"))
                .withTaskRetries(2));

    assertThat(ended.error().orElseThrow()).startsWith("check_drift on broken");
    assertThat(fixture.runs("broken.check_drift")).hasSize(3);
    assertThat(fixture.labels())
        .contains("adrift.update", "calm.update")
        .doesNotContain("broken.update", "broken.stop");
    assertThatThrownBy(() -> fixture.resume(ended.id(), false))
        .hasMessageContaining("update again");

    List<String> ran =
        updates.finish(
            updates
                .to(
                    UpdateBlueprints.of(
                        "calm Drifting 3", "adrift Drifting 1", "broken Drifting 1"))
                .withOptions(UpdateOption.SKIP_DRIFT_CHECK));
    assertThat(ran).containsExactly("calm.preupdate", "calm.update");
  }

  @Test
  void updatesALinkThatHasDriftedAndChecksNoneThatIsNew() {
    updates.install(UpdateBlueprints.of("db Plain 1", "mail Plain 1", "web Plain 1 watches:db"));
    fixture.task("check_link", call -> Outcome.done(Value.of(true)));

    List<String> ran =
        updates.finish(
            updates.to(
                UpdateBlueprints.of(
                    "db Plain 1", "mail Plain 1", "web Plain 1 watches:mail watches:db")));

    assertThat(ran)
        .containsExactly(
            "web>db.source.check_drift",
            "web>db.source.update",
            "web>mail.source.establish",
            "web>mail.target.establish");
  }

  @Test
  void healsWhatIsUnwellBeforeUpdatingIt() {
    updates.install(UpdateBlueprints.of("web Healing 1"));
    fixture.task(
        "check_status",
        call -> fixture.runs().size() == 1 ? Outcome.aborted("no") : Outcome.done());

    assertThat(updates.finish(updates.to(UpdateBlueprints.of("web Healing 2"))))
        .containsExactly(
            "web.check_status", "web.heal", "web.preupdate", "web.update", "web.check_status");
    assertThat(
            updates.finish(
                updates
                    .to(UpdateBlueprints.of("web Healing 3"))
                    .withOptions(UpdateOption.SKIP_HEAL)))
        .containsExactly("web.preupdate", "web.update");
    updates.failing("heal", "web");
    assertThat(updates.finish(updates.to(UpdateBlueprints.of("web Healing 4"))))
        .containsExactly(
            "web.check_status",
            "web.heal",
            "web.stop",
            "web.delete",
            "web.create",
            "web.start",
            "web.check_status");
  }

  @Test
  void reinstallsOnANewTypeAndReplacesOnANewContainer() {
    updates.install(
        UpdateBlueprints.of("a Plain 1", "b Plain 1", "typed Plain 1", "moved Plain 1 in:a"));
    UpdateRequest request =
        updates.to(
            UpdateBlueprints.of(
                "a Plain 1", "b Plain 1", "typed Updating 1", "moved Plain 1 in:b"));

    assertThat(treatments(updates.preview(request)))
        .containsExactlyInAnyOrder(
            "reinstall typed: its type changed",
            "install moved: the node moves to another container",
            "uninstall moved: the node moves to another container");
    assertThat(updates.finish(request))
        .containsSubsequence("moved.delete", "moved.create")
        .contains("typed.delete", "typed.create");
  }

  @Test
  void runsNothingInADeploymentThatIsNotInstalled() {
    fixture.deploy(folder, UpdateBlueprints.BEFORE);
    UpdateRequest request = updates.to(UpdateBlueprints.AFTER);

    assertThat(updates.preview(request).notes()).anyMatch(note -> note.contains("not installed"));
    assertThat(treatments(updates.preview(request)))
        .contains("redefine db: property size changed, but it is not installed");
    assertThat(updates.finish(request)).isEmpty();
    assertThat(updates.states())
        .containsEntry("cache", "uninitialized")
        .doesNotContainKey("legacy");
  }

  @Test
  void installsNothingOnTopOfWhatWasNeverInstalled() {
    fixture.deploy(folder, UpdateBlueprints.of("db Plain 1", "mail Plain 1"));
    fixture.execute("install", "{'node_ids': ['db']}");

    List<String> ran =
        updates.finish(
            updates.to(
                UpdateBlueprints.of(
                    "db Plain 1", "mail Plain 2", "a Plain 1 in:db", "b Plain 1 in:mail")));

    assertThat(ran).containsExactly("a.create", "a.start");
  }

  @Test
  void mergesInputsOverTheStoredOnesAndDropsWhatIsNoLongerDeclared() {
    String before =
        "inputs: {size: {type: integer, default: 1}, kept: {default: a}, old: {default: b}, late: {required: false}}\n";
    String after = "inputs: {size: {type: integer}, kept: {default: z}, late: {default: c}}\n";
    updates.install(before + UpdateBlueprints.of("web Updating $size"));
    UpdateRequest request =
        updates
            .to(after + UpdateBlueprints.of("web Updating $size"))
            .withInputs(Arguments.none().withText("size", "2"));

    UpdatePreview preview = updates.preview(request);
    assertThat(updates.finish(request)).contains("web.update");

    Value expected = EngineFixture.json("{'size': 2, 'kept': 'a', 'late': 'c'}");
    assertThat(preview.newInputs()).isEqualTo(expected);
    assertThat(fixture.await(orrery -> orrery.deployments().topology(EngineFixture.ID)).inputs())
        .isEqualTo(expected);
    assertThat(preview.notes()).anyMatch(note -> note.contains("'kept' has a new default"));
  }

  @Test
  void isAnOrdinaryWorkflowToo() {
    String inputs = "inputs: {size: {default: 1}}\n";
    updates.install(inputs + UpdateBlueprints.of("web Updating $size"));
    fixture.await(
        orrery ->
            orrery
                .blueprints()
                .upload(
                    "next",
                    EngineFixture.bundle(
                        folder, inputs + UpdateBlueprints.of("web Updating $size", "db Plain 1")),
                    "tester"));

    assertThat(fixture.execute("update", "{'blueprint_id': 'next', 'preview': true}").error())
        .isEmpty();
    assertThat(fixture.labels()).isEmpty();
    assertThat(updates.states()).containsOnlyKeys("web");

    assertThat(fixture.execute("update", "{'blueprint_id': 'next', 'inputs': {'size': 2}}").error())
        .isEmpty();
    assertThat(fixture.labels())
        .containsExactly("web.preupdate", "web.update", "db.create", "db.start");
    assertThat(fixture.await(orrery -> orrery.deployments().get(EngineFixture.ID)).blueprintId())
        .isEqualTo("next");
  }

  @Test
  void isNotReplacedByABlueprintsOwnWorkflowOfThatName() {
    String own = "workflows: {update: test.mine}\n";
    updates.install(own + UpdateBlueprints.of("web Updating 1"));

    assertThat(updates.finish(updates.to(own + UpdateBlueprints.of("web Updating 2"))))
        .contains("web.update");
  }

  @Test
  void neverReplacesABlueprintThatAPersonUploaded() {
    fixture.await(
        orrery ->
            orrery
                .blueprints()
                .upload(
                    EngineFixture.ID,
                    EngineFixture.bundle(folder, UpdateBlueprints.of("web Plain 1")),
                    "tester"));
    fixture.await(
        orrery ->
            orrery
                .deployments()
                .create(EngineFixture.ID, DeploymentRequest.of(EngineFixture.ID, "tester")));
    UpdateRequest request = updates.to(UpdateBlueprints.of("web Plain 2"));

    assertThatThrownBy(() -> updates.start(request.withBlueprintId(EngineFixture.ID)))
        .hasMessageContaining("exists already");
    updates.finish(request);
    updates.finish(request);

    assertThat(fixture.sandbox().storage().catalog().blueprints()).hasSize(2);
    assertThat(fixture.await(orrery -> orrery.deployments().get(EngineFixture.ID)).blueprintId())
        .startsWith("demo-");
  }

  @Test
  void storesNothingForAPreviewOrForWhatItRefuses() {
    updates.install(UpdateBlueprints.BEFORE);
    List<JournalRow> journal = fixture.journal();
    List<BlueprintInfo> blueprints = fixture.await(orrery -> orrery.blueprints().list());

    assertThat(updates.preview(updates.to(UpdateBlueprints.AFTER).withBlueprintId("next")).steps())
        .isNotEmpty();
    assertThatThrownBy(() -> updates.start(updates.to(UpdateBlueprints.of("web Plan 1"))))
        .isInstanceOf(InvalidInput.class);
    assertThatThrownBy(
            () ->
                updates.start(
                    updates
                        .to(UpdateBlueprints.AFTER)
                        .withInputs(Arguments.none().withText("sise", "1"))))
        .hasMessageContaining("sise");
    assertThatThrownBy(
            () ->
                updates.start(
                    updates.to(UpdateBlueprints.AFTER).withReinstallList(List.of("nobody"))))
        .hasMessageContainingAll("nobody", fixture.instance("db").id());
    assertThatThrownBy(() -> updates.start(updates.to(UpdateBlueprints.AFTER).withTaskRetries(-5)))
        .hasMessageContaining("retries");
    assertThatThrownBy(() -> updates.start(same().withBlueprintId("none")))
        .hasMessageContaining("no blueprint 'none'");
    assertThatThrownBy(() -> fixture.execute("update", "{'inputs': {'sise': 1}}"))
        .isInstanceOf(InvalidInput.class);
    assertThatThrownBy(() -> fixture.execute("update", "{'workflow_id': 'mine'}"))
        .hasMessageContaining("workflow_id is not supported");

    assertThat(fixture.journal()).isEqualTo(journal);
    assertThat(fixture.sandbox().storage().catalog().blueprints()).isEqualTo(blueprints);
  }
}
