package dev.orrery.app.plugins.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Digest;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.folder.AttemptFolders;
import dev.orrery.engine.folder.WorkFolders;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.MasterKeyFile;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.WorkFiles;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One deployment's working folder, on machines that share a store. */
class WorkFolderNodesTest {
  @TempDir Path root;
  private CliFixture cli;
  private Storage store;
  private final List<String> logged = new ArrayList<>();
  private final Deque<Runnable> timer = new ArrayDeque<>();

  @BeforeEach
  void setUp() throws IOException {
    root = root.toRealPath();
    cli = new CliFixture(root);
    String blueprint = "tosca_definitions_version: cloudify_dsl_1_5\nnode_templates: {}";
    cli.run("install", cli.write("d/blueprint.yaml", blueprint)).succeeded();
    store = Storages.inFolder(cli.data);
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** A newly started engine, which takes the store for a database. */
  private WorkFolders engineOn(String machine) {
    Storage shared =
        proxy(
            Storage.class,
            (self, method, arguments) -> {
              try {
                return method.getName().equals("folder")
                    ? Optional.empty()
                    : method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    var key = new MasterKeyFile(Optional.of(root.resolve("key")));
    var vault = new Vault(store.safe(), key, Pattern.compile("password"), false);
    var contents = new ContentStore(store.blobs());
    return new WorkFolders(
        shared, contents, vault, root.resolve(machine), (delay, task) -> timer.add(task));
  }

  private AttemptFolders attempt(WorkFolders engine, boolean afterCrash) {
    Invocation invocation =
        proxy(
            Invocation.class,
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "deploymentId" -> "d";
                  case "followsInterruption" -> afterCrash;
                  case "pauseTimeout" -> (Invocation.Pause) () -> {};
                  case "log" -> logged.add((String) arguments[1]);
                  default -> null;
                });
    return new AttemptFolders(engine, invocation, "i", Digest.of(new byte[0]));
  }

  /** Runs a script in the folder, as an operation that then ends. */
  private Path operate(String machine, String script) throws Exception {
    AttemptFolders attempt = attempt(engineOn(machine), false);
    Path folder = shell(attempt.work(), script);
    assertThat(attempt.settle(Outcome.done())).isEqualTo(Outcome.done());
    return folder;
  }

  private Path crashAfter(String machine, String script) throws Exception {
    return shell(attempt(engineOn(machine), false).work(), script);
  }

  private static Path shell(Path folder, String script) throws Exception {
    var shell = new ProcessBuilder("sh", "-ec", script).directory(folder.toFile());
    assertThat(shell.start().waitFor()).as(script).isZero();
    return folder;
  }

  /** Each file's mode and content, and each link's target. */
  private static Map<Path, String> listing(Path folder) throws IOException {
    Map<Path, String> found = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.toList()) {
        found.put(
            folder.relativize(path),
            Files.isSymbolicLink(path)
                ? "-> " + Files.readSymbolicLink(path)
                : PosixFilePermissions.toString(Files.getPosixFilePermissions(path))
                    + (Files.isDirectory(path) ? "/" : Files.readString(path, ISO_8859_1)));
      }
    }
    return found;
  }

  private Set<String> storedParts(Path folder) {
    WorkFiles files = store.workFiles().orElseThrow();
    return files.partIds(keyOf(folder));
  }

  private static String keyOf(Path folder) {
    String name = folder.toString();
    return name.substring(name.lastIndexOf('-') + 1);
  }

  @Test
  void eachMachineFindsWhatTheLastOneLeftWhateverTheChange() throws Exception {
    List<String> changes =
        List.of(
            "echo $$ >P",
            "mkdir P",
            "ln -s ../outside P",
            ": >P; chmod 750 P",
            "mkdir -m 755 P",
            "mkdir -p P/x P/y; echo $$ >P/x/a\\ b; chmod 711 P/x",
            "true");
    Random random = new Random(1);
    Map<Path, String> expected = listing(operate("a", "true"));
    for (int step = 0; step < 40; step++) {
      String path = List.of("x", "y", "x/x", "x/y", "y/x").get(random.nextInt(5));
      String parent = path.length() > 1 ? path.substring(0, 1) : ".";
      String change = "[ -d %1$s ] || { rm -f %1$s; mkdir %1$s; }; rm -rf P; ".formatted(parent);
      AttemptFolders attempt = attempt(engineOn("m" + random.nextInt(3)), false);
      assertThat(listing(attempt.work())).as("step " + step).isEqualTo(expected);
      change += changes.get(random.nextInt(changes.size()));
      expected = listing(shell(attempt.work(), change.replace("P", path)));
      assertThat(attempt.settle(Outcome.done())).isEqualTo(Outcome.done());
    }
    assertThat(logged).isEmpty();
  }

  @Test
  void operationsThatRunAtOnceKeepEachOthersFiles() throws Exception {
    WorkFolders engine = engineOn("a");
    List<FutureTask<Outcome>> running = new ArrayList<>();
    for (int n = 0; n < 8; n++) {
      String script = "mkdir P; seq 20000 >P/draft; mv P/draft P/state".replace("P", "i" + n);
      FutureTask<Outcome> operation =
          new FutureTask<>(
              () -> {
                AttemptFolders attempt = attempt(engine, false);
                shell(attempt.work(), script);
                return attempt.settle(Outcome.done());
              });
      new Thread(operation).start();
      running.add(operation);
    }
    for (FutureTask<Outcome> operation : running) {
      assertThat(operation.get()).isEqualTo(Outcome.done());
    }

    assertThat(listing(operate("b", "true"))).hasSize(17).isEqualTo(listing(operate("a", "true")));
  }

  @Test
  void theStoreHasNeitherPlainContentNorWhatALinkLeadsTo() throws Exception {
    byte[] incompressible = new byte[2000];
    new Random(1).nextBytes(incompressible);
    Files.write(root.resolve("outside"), incompressible);
    Path folder = operate("a", "ln -s '%1$s/outside' file; ln -s '%1$s' all".formatted(root));
    assertThat(storedParts(folder)).isEmpty();

    operate("a", "cp file copy");

    String id = storedParts(folder).iterator().next();
    byte[] stored = store.workFiles().orElseThrow().part(keyOf(folder), id).orElseThrow();
    assertThat(new String(stored, ISO_8859_1))
        .hasSizeGreaterThan(2000)
        .doesNotContain(new String(incompressible, 100, 16, ISO_8859_1));
  }

  @Test
  void whatACrashLeftUnsavedIsNeverOverwritten() throws Exception {
    operate("a", "for f in mine both theirs gone; do echo saved >$f; done");
    crashAfter("a", "echo unsaved | tee mine both new");
    operate("b", "echo b | tee both theirs; rm gone");

    Path folder = operate("a", "test ! -e gone");

    assertThat(folder.resolve("mine")).hasContent("unsaved");
    assertThat(folder.resolve("theirs")).hasContent("b");
    assertThat(folder.resolve("both")).hasContent("b");
    assertThat(logged).hasSize(1);
    assertThat(Path.of(logged.get(0).replaceFirst(".* now in ", ""), "both")).hasContent("unsaved");
    assertThat(listing(operate("b", "test -e new"))).isEqualTo(listing(folder));
  }

  @Test
  void theAttemptAfterACrashSavesEvenIfItAsksForNothing() throws Exception {
    crashAfter("a", "echo unsaved >state");
    var unused = attempt(engineOn("a"), true).settle(Outcome.done());

    assertThat(operate("b", "true").resolve("state")).hasContent("unsaved");
  }

  @Test
  void aSaveThatTheStoreTookJustBeforeACrashIsNoConflict() throws Exception {
    Path folder = operate("a", "echo 1 >state");
    Path index = folder.resolveSibling("index." + folder.getFileName());
    byte[] earlier = Files.readAllBytes(index);
    shell(operate("a", "echo 2 >state"), "echo 3 >state");
    Files.write(index, earlier);

    assertThat(operate("a", "true").resolve("state")).hasContent("3");
    assertThat(logged).isEmpty();
  }

  @Test
  void aLongOperationIsSavedAsItRunsAndCannotSaveOnceItIsReplaced() throws Exception {
    AttemptFolders frozen = attempt(engineOn("a"), false);
    shell(frozen.work(), "echo early >state; sleep 0.15");
    timer.remove().run();

    assertThat(operate("b", "true").resolve("state")).hasContent("early");
    shell(frozen.work(), "echo late >state");
    assertThat(frozen.settle(Outcome.done()).toString()).contains("Failed", "taken it over");
    assertThat(operate("c", "true").resolve("state")).hasContent("early");
  }

  @Test
  void noOperationSucceedsUntilAFailedSaveIsMadeUpFor() throws Exception {
    WorkFolders engine = engineOn("a");
    AttemptFolders first = attempt(engine, false);
    Path folder = shell(first.work(), "echo kept >state; touch \"$(printf 'bad\\377')\"");

    assertThat(first.settle(Outcome.done()).toString()).contains("Failed", "is not UTF-8");
    assertThat(attempt(engine, false).settle(Outcome.done())).isInstanceOf(Outcome.Failed.class);
    shell(folder, "rm bad*");
    assertThat(attempt(engine, false).settle(Outcome.done())).isEqualTo(Outcome.done());
    assertThat(operate("b", "true").resolve("state")).hasContent("kept");
  }

  @Test
  void pathsInValuesTextsAndLinksFollowTheFolder() throws Exception {
    Path old = operate("a", "pwd >text; ln -s \"$PWD/text\" link; printf '\\0%s' \"$PWD\" >binary");
    PathUtils.deleteDirectory(root.resolve("a"));

    Value moved = attempt(engineOn("b"), false).withLocalPaths(Value.of(old + "/link"));

    Path link = Path.of(moved.display());
    assertThat(link).startsWith(root.resolve("b")).hasContent(link.getParent().toString());
    assertThat(link.resolveSibling("binary")).hasContent("\0" + old);
  }

  @Test
  void theStoreHoldsOnlyTheLatestContentOnceUntilAPurge() throws Exception {
    String provider = "mkdir -p .terraform/providers; echo big >.terraform/providers/p";
    Path folder = operate("a", "head -c 600000 /dev/urandom >big; cp big twin; " + provider);
    assertThat(storedParts(folder)).hasSize(3);
    assertThat(operate("b", "test ! -e .terraform/providers").resolve("twin"))
        .hasSameBinaryContentAs(folder.resolve("big"));
    Path other = operate("b", "rm twin; echo small >big");
    assertThat(storedParts(folder)).hasSize(1);

    store.close();
    cli.run("deployments", "delete", "d", "--force").succeeded();
    store = Storages.inFolder(cli.data);
    engineOn("a").purge("d");
    engineOn("b").removePurged();

    assertThat(storedParts(folder)).isEmpty();
    assertThat(folder.getParent()).isEmptyDirectory();
    assertThat(other.getParent()).isEmptyDirectory();
  }

  @Test
  void onlyADeploymentOfTheFirstReleaseKeepsItsFolderAndTakesItAlong() throws Exception {
    Path former =
        shell(Files.createDirectories(root.resolve("a/.local/state/orrery/work/d")), "pwd >state");
    assertThat(attempt(engineOn("new"), false).work()).isEmptyDirectory();
    assertThat(engineOn("a").nameOnHosts("d")).isNotEqualTo("d");
    store.documents().remove("work-folder-upgrade", "only");

    assertThat(engineOn("a").nameOnHosts("d")).isEqualTo("d");
    assertThat(operate("a", "true")).isEqualTo(former);
    Path moved = operate("b", "true");
    assertThat(moved.resolve("state")).hasContent(moved.toString());
  }
}
