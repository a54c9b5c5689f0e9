package dev.orrery.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Digest;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.folder.WorkFolders;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Working folders of stores that are no data folder, and those that 0.1.0 has left. */
class WorkFoldersTest {
  @TempDir Path home;
  private final MemoryStorage store = new MemoryStorage();
  private final List<String> warnings = new ArrayList<>();

  private static void create(MemoryStorage store, String id, int second) {
    var info = Deployment.bare(id, "b", "me", Instant.ofEpochSecond(second));
    var summary = new DeploymentSummary(info, Digest.of(new byte[0]), Optional.empty());
    ((MemoryCatalog) store.catalog()).apply(new Listing.PutDeployment(summary));
  }

  private static void delete(MemoryStorage store, String id) {
    ((MemoryCatalog) store.catalog()).apply(new Listing.RemoveDeployment(id));
  }

  @Test
  void idsThatLookAlikeShareNone() throws IOException {
    WorkFolders folders = new WorkFolders(store, new ContentStore(store), home);
    folders.beforeCreation();
    List<String> names = new ArrayList<>();
    for (String id : List.of("a b", "A b", "a/b", "a_b", "..", "é".repeat(300))) {
      create(store, id, 1);
      assertThat(folders.open(id, warnings::add)).hasFileName(folders.nameOnHosts(id));
      names.add(folders.nameOnHosts(id).toLowerCase(Locale.ROOT));
    }
    assertThat(names).doesNotHaveDuplicates();
    assertThat(warnings).isEmpty();
  }

  @Test
  void anotherMachineIsWarnedOfWhatItLacksAndRemovesOnlyPurgedLives() throws IOException {
    WorkFolders here = new WorkFolders(store, new ContentStore(store), home.resolve("here"));
    WorkFolders there = new WorkFolders(store, new ContentStore(store), home.resolve("there"));
    create(store, "d", 1);
    Path lost = here.open("d", warnings::add);
    Files.delete(lost);
    Path old = there.open("d", warnings::add);
    assertThat(warnings).singleElement().asString().contains(lost.toString());

    delete(store, "d");
    here.purge("d");
    create(store, "d", 2);
    Path current = there.open("d", warnings::add);
    there.removePurged();

    assertThat(old).doesNotExist();
    assertThat(current).isDirectory();
  }

  @Test
  void aCopyOfAnOlderFolderIsNotPassedOffAsTheLatest() throws IOException {
    create(store, "d", 1);
    Path first =
        new WorkFolders(store, new ContentStore(store), home.resolve("first"))
            .open("d", warnings::add);
    Path second =
        new WorkFolders(store, new ContentStore(store), home.resolve("second"))
            .open("d", warnings::add);
    assertThat(warnings).isEmpty();
    Files.delete(second);

    assertThat(
            new WorkFolders(store, new ContentStore(store), home.resolve("third"))
                .open("d", warnings::add))
        .exists();
    assertThat(warnings).singleElement().asString().contains(first.toString(), second.toString());
  }

  @Test
  void onlyADeploymentOfTheFirstReleaseFindsItsFolder() throws IOException {
    Path former = Files.createDirectories(home.resolve(".local/state/orrery/work/a%2Eb"));
    Files.writeString(former.resolve("state"), "kept");
    MemoryStorage second = new MemoryStorage();
    MemoryStorage fresh = new MemoryStorage();
    create(store, "a.b", 1);
    create(second, "a.b", 1);
    WorkFolders folders = new WorkFolders(store, new ContentStore(store), home);
    folders.beforeCreation();
    new WorkFolders(fresh, new ContentStore(fresh), home).beforeCreation();
    create(fresh, "a.b", 1);

    assertThat(new WorkFolders(fresh, new ContentStore(fresh), home).open("a.b", warnings::add))
        .isEmptyDirectory();
    assertThat(folders.open("a.b", warnings::add)).isEqualTo(former);
    assertThat(folders.nameOnHosts("a.b")).isEqualTo("a%2Eb");
    Path copy = new WorkFolders(second, new ContentStore(second), home).open("a.b", warnings::add);

    delete(store, "a.b");
    create(store, "a.b", 2);
    assertThat(folders.open("a.b", warnings::add)).isEmptyDirectory();
    delete(store, "a.b");
    folders.purge("a.b");

    assertThat(former.getParent()).isEmptyDirectory();
    assertThat(copy.resolve("state")).hasContent("kept");
    assertThat(warnings).isEmpty();
  }
}
