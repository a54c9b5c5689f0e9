package dev.orrery.engine.workflow.update;

import static dev.orrery.engine.workflow.update.UpdateFixture.same;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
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
import org.junit.jupiter.params.provider.ValueSource;

/** Instances that were made from other values or scripts than the deployment has now. */
class OutdatedInstanceTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private UpdateFixture updates;
  private final List<String> seen = new ArrayList<>();

  @BeforeEach
  void watch() {
    updates = new UpdateFixture(fixture, folder);
    for (String task : List.of("create", "delete", "unlink")) {
      fixture.task(
          task,
          call -> {
            InstanceHandle about =
                call.subject() instanceof Subject.OfRelationship link
                    ? link.target()
                    : call.subject().runner();
            assertThat(call.inputs()).isEqualTo(Value.Dict.EMPTY);
            seen.add(
                "%s %s %s %s"
                    .formatted(
                        task,
                        about.nodeId(),
                        about.properties().get("size").orElseThrow().display(),
                        new String(call.resource("script").orElseThrow(), StandardCharsets.UTF_8)));
            return Outcome.done();
          });
    }
  }

  private void install(String... nodes) throws IOException {
    Files.writeString(folder.resolve("script"), "old");
    updates.install(UpdateBlueprints.of(nodes));
    Files.writeString(folder.resolve("script"), "new");
    seen.clear();
  }

  private UpdateRequest to(String... nodes) {
    return updates.to(UpdateBlueprints.of(nodes));
  }

  @Test
  void aReinstallThatWaitsForTheNewPlanStillUsesTheOldOne() throws IOException {
    install("db Plain 1", "mail Plain 1", "web Updating 1 uses:db");

    updates.finish(to("db Plain 2", "mail Plain 1", "web Updating 2 greets:mail uses:db"));

    assertThat(seen)
        .containsExactly(
            "unlink db 1 old", "unlink db 1 old", "delete db 1 old", "create db 2 new");
    assertThat(fixture.instances())
        .allMatch(each -> each.systemProperties().equals(Value.Dict.EMPTY));
    fixture.assertVerifies();
  }

  @Test
  void aFallbackIsPreviewedAndUsesTheOldValuesAndScripts() throws IOException {
    install("host Updating 1", "app Plain 1 in:host");
    updates.failing("update", "host");
    UpdateRequest request = to("host Updating 2", "app Plain 1 in:host");

    assertThat(updates.preview(request).notes())
        .contains(
            "A reinstall follows if updating in place fails on host.",
            "Such a reinstall takes with it the contents: app.");
    updates.finish(request);

    assertThat(seen)
        .containsExactly(
            "delete app 1 old", "delete host 1 old", "create host 2 new", "create app 1 new");
  }

  @Test
  void anInstanceThatReadsAChangedPropertyHasChanged() throws IOException {
    String blueprint =
        UpdateBlueprints.of("cfg Plain %d", "bucket Plain 0 in:other", "other Plain 7")
            .replace("size: 0", "size: {get_attribute: [cfg, size]}");
    Files.writeString(folder.resolve("script"), "same");
    updates.install(blueprint.formatted(1));
    seen.clear();

    updates.finish(updates.to(blueprint.formatted(2)));

    assertThat(seen).contains("delete bucket 1 same", "create bucket 2 same").hasSize(4);
  }

  @Test
  void aChangedRelationshipOfWhatIsUpdatedInPlaceIsMadeAgain() throws IOException {
    install("db Plain 1", "web Updating 1 uses:db");
    String changed =
        UpdateBlueprints.of("db Plain 1", "web Updating 1 uses:db")
            .replace("establish: test.establish,", "establish: test.other,");

    assertThat(updates.finish(updates.to(changed)))
        .containsSubsequence("web>db.source.unlink", "web.update", "web>db.source.establish")
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({"script, old", "other, new"})
  void newScriptsAreAdoptedUnlessTheyWouldCreateSomethingElse(String ofCreate, String deletedBy)
      throws IOException {
    String blueprint =
        UpdateBlueprints.of("db Plain 1")
            .replace(
                "create: test.create",
                "create: {implementation: test.made, inputs: {script_path: {default: %s}}}"
                    .formatted(ofCreate));
    Files.writeString(folder.resolve("script"), "old");
    updates.install(blueprint);
    Files.writeString(folder.resolve("script"), "new");

    assertThat(updates.finish(updates.to(blueprint))).isEmpty();
    assertThat(updates.finish(same())).isEmpty();
    fixture.execute("uninstall");

    assertThat(seen).containsExactly("delete db 1 " + deletedBy);
  }

  @Test
  void whatWasUpdatedInPlaceIsDeletedAsItIsNow() throws IOException {
    install("web Updating 1");
    updates.finish(to("web Updating 2"));

    fixture.execute("uninstall");

    assertThat(seen).containsExactly("delete web 2 new");
  }

  @Test
  void aSkippedReinstallIsRememberedByEveryWayOut() throws IOException {
    install("a Plain 1", "b Plain 1", "c Plain 1", "d Plain 1");
    updates.finish(
        to("a Plain 2", "b Plain 2", "c Plain 2", "d Plain 2")
            .withOptions(UpdateOption.SKIP_REINSTALL));

    fixture.execute(
        "edit_instance",
        "{'node_instance_id': '%s', 'up_to_date': true}".formatted(fixture.instance("d").id()));
    fixture.execute("uninstall", "{'node_ids': ['a']}");
    updates.finish(to("a Plain 2", "b Plain 2", "c Plain 1", "d Plain 2"));

    assertThat(seen).containsExactly("delete a 1 old", "delete b 1 old", "create b 2 new");
    assertThat(updates.preview(same()).changesNothing()).isTrue();
  }

  @Test
  void whatAFailedInstallMadeIsMadeAgainFromTheNewValues() throws IOException {
    Files.writeString(folder.resolve("script"), "same");
    fixture.deploy(folder, UpdateBlueprints.of("db Plain 1"));
    AtomicBoolean failing = updates.failing("start", "db");
    fixture.execute("install");
    failing.set(false);

    updates.finish(to("db Plain 2").withOptions(UpdateOption.SKIP_INSTALL));
    fixture.execute("install");

    assertThat(seen).containsExactly("create db 1 same", "delete db 1 same", "create db 2 same");
  }

  @Test
  void aCreateThatFailedIsUndoneBeforeItGetsOtherValuesEvenIfReinstallingIsSkipped()
      throws IOException {
    install("db Plain 1");
    AtomicBoolean failing = updates.failing("create", "db");
    updates.run(to("db Plain 2"));
    failing.set(false);

    updates.finish(to("db Plain 3").withOptions(UpdateOption.SKIP_REINSTALL));
    fixture.execute("uninstall");

    assertThat(seen).containsExactly("delete db 1 old", "delete db 2 new", "delete db 3 new");
  }

  @Test
  void anInstallDoesNotPassForAnUpdate() throws IOException {
    install("web Updating 1");
    Bundle otherFiles = EngineFixture.bundle(folder, UpdateBlueprints.of("web Updating 1"));
    assertThatThrownBy(() -> fixture.apply(otherFiles, Arguments.none()))
        .hasMessageContainingAll("(script)", "deployments update");

    updates.failing("update", "web");
    updates.run(to("web Updating 2").withOptions(UpdateOption.SKIP_REINSTALL));

    assertThatThrownBy(() -> fixture.deploy(folder, UpdateBlueprints.of("web Updating 2")))
        .hasMessageContaining("an update has not finished on web");
  }

  @Test
  void aNumberThatOnlyBecameTextHasNotChanged() throws IOException {
    install("db Plain 8080");

    assertThat(updates.finish(to("db Plain '8080'"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{get_input: db_password}",
        "{get_secret: login}",
        "{concat: [op, {get_secret: end}]}"
      })
  void aValueThatOnlyBecameSensitiveHasNotChanged(String sensitive) throws IOException {
    fixture.await(orrery -> orrery.secrets().create("login", "open", false, "tester"));
    fixture.await(orrery -> orrery.secrets().create("end", "en", false, "tester"));
    install("db Plain open");

    String blueprint =
        UpdateBlueprints.of("db Plain open").replace("size: open", "size: " + sensitive);

    assertThat(updates.finish(updates.to(blueprint + "inputs: {db_password: {default: open}}")))
        .isEmpty();
  }
}
