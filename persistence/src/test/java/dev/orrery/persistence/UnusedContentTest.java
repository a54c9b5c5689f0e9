package dev.orrery.persistence;

import static dev.orrery.persistence.EnginesFixture.USER;
import static dev.orrery.persistence.EnginesFixture.assertVerifies;
import static dev.orrery.persistence.EnginesFixture.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.Digest;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.BlobRemoval;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file's content is its name here. */
class UnusedContentTest {
  @TempDir Path folder;
  private Storage storage;
  private Orrery orrery;

  private void open(Storage opened) {
    storage = opened;
    orrery = new EnginesFixture(folder).engine("one", storage).build();
  }

  private void openFolder() {
    open(Storages.inFolder(folder.resolve("data")));
  }

  @AfterEach
  void close() {
    orrery.close();
  }

  private Bundle bundle(String imports, String... names) throws IOException {
    Path home = Files.createTempDirectory(folder, "blueprint");
    TreeMap<String, Path> files = new TreeMap<>();
    for (String name : names) {
      files.put(name, Files.writeString(home.resolve(name), name));
    }
    String text =
        """
        tosca_definitions_version: cloudify_dsl_1_3
        imports: [%s]
        node_templates: {%s: {type: cloudify.nodes.Root}}
        """
            .formatted(imports, names[0]);
    return new Bundle(Files.writeString(home.resolve("blueprint.yaml"), text), files);
  }

  private Bundle bundleOf(String... names) throws IOException {
    return bundle("cloudify/types/types.yaml", names);
  }

  private void upload(String id, Bundle bundle) {
    await(orrery.blueprints().upload(id, bundle, USER));
  }

  private static Digest digestOf(String name) {
    return Digest.of(name.getBytes(UTF_8));
  }

  private List<String> storedOf(String... names) {
    return Stream.of(names)
        .filter(name -> storage.blobs().get(digestOf(name)).isPresent())
        .toList();
  }

  @Test
  void filesGoWithTheLastBlueprintThatHasOrImportsThem() throws IOException {
    openFolder();
    upload("one", bundleOf("own", "shared"));
    upload("two", bundleOf("imported", "shared"));
    upload("three", bundle("'a--blueprint:two', cloudify/types/types.yaml", "importer"));
    Digest plan = await(orrery.blueprints().get("one")).plan();

    await(orrery.blueprints().delete("one"));
    await(orrery.blueprints().delete("two"));
    assertThat(storedOf("own", "shared", "imported")).containsExactly("shared", "imported");
    assertThat(storage.blobs().get(plan)).isEmpty();
    upload("four", bundle("'b--blueprint:three', cloudify/types/types.yaml", "another"));

    await(orrery.blueprints().delete("three"));
    await(orrery.blueprints().delete("four"));
    assertThat(storedOf("shared", "imported", "importer", "another")).isEmpty();
  }

  @Test
  void allThatAHistoryNamesStaysUntilItIsPurged() throws IOException {
    openFolder();
    for (String file : List.of("first", "second")) {
      await(orrery.deployments().apply("shop", bundleOf(file, "common"), Arguments.none(), USER));
    }
    await(orrery.deployments().apply("web", bundleOf("common"), Arguments.none(), USER));
    for (String id : List.of("shop", "web")) {
      await(orrery.deployments().delete(id, false, USER));
      await(orrery.blueprints().delete(id));
    }
    assertVerifies(orrery, "shop");

    await(orrery.deployments().purge("shop", USER));
    assertThat(storedOf("first", "second", "common")).containsExactly("common");
    assertVerifies(orrery, "web");

    await(orrery.deployments().purge("web", USER));
    assertThat(storedOf("common")).isEmpty();
  }

  @Test
  void aPluginsFilesGoWithIt() {
    openFolder();
    await(install("1.0", "old"));
    await(install("2.0", "new"));
    assertThat(catchThrowable(() -> await(install("2.0", "refused")))).isNotNull();

    await(orrery.plugins().delete("tools", "1.0", false));

    assertThat(storedOf("old", "new", "refused", "shared")).containsExactly("new", "shared");
  }

  private CompletionStage<?> install(String version, String file) {
    String yaml = "plugins: {tools: {package_name: tools, package_version: '%s'}}";
    Map<String, byte[]> files =
        Map.of(
            "plugin.yaml", yaml.formatted(version).getBytes(UTF_8),
            "a.py", file.getBytes(UTF_8),
            "b.py", "shared".getBytes(UTF_8));
    return orrery.plugins().install(new PluginArchive(new TreeMap<>(files)), USER);
  }

  @Test
  void whatIsUploadedOrDeployedDuringADeletionIsWhole() throws IOException {
    openFolder();
    for (int round = 0; round < Integer.getInteger("races", 15); round++) {
      String id = "shop" + round;
      Bundle bundle = bundleOf(id);
      String old = "old" + round;
      upload(old, bundle);
      CompletionStage<?> rival =
          round % 2 == 0
              ? orrery.blueprints().upload(id, bundle, USER)
              : orrery.deployments().create(old, DeploymentRequest.of(id, USER));
      // Either may be refused because of the other.
      for (CompletionStage<?> each : List.of(orrery.blueprints().delete(old), rival)) {
        await(each.handle((result, refusal) -> true));
      }
      if (round % 2 == 0 || storage.catalog().deployment(id).isPresent()) {
        assertThat(storedOf(id)).containsExactly(id);
      }
    }
  }

  @Test
  void aStoreThatOthersMayUseWaitsAnHour() throws IOException {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:mem:" + folder.getFileName());
    open(Storages.on(source));
    upload("one", bundleOf("old", "again", "recent"));
    upload("two", bundleOf("other"));
    await(orrery.blueprints().delete("one"));
    assertThat(storedOf("old", "again", "recent")).hasSize(3);

    BlobRemoval removal = storage.blobRemoval().orElseThrow();
    removal.release(
        List.of(digestOf("old"), digestOf("again")),
        Optional.empty(),
        Instant.now().minus(Duration.ofHours(2)));
    // Another process has begun an upload.
    storage.blobs().put("again".getBytes(UTF_8));
    await(orrery.blueprints().delete("two"));

    assertThat(storedOf("old", "again", "recent")).containsExactly("again", "recent");
  }
}
