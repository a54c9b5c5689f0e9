package dev.orrery.plugins.python;

import com.typesafe.config.Config;
import dev.orrery.api.Digest;
import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.input.LocalPaths;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.PackageIdentity;
import dev.orrery.spi.plugin.PluginCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** This machine's virtual environments: one for each plugin's code, built when first needed. */
public final class VirtualEnvironments {
  private final Path root;
  private final PluginBuilder builder;

  /** The builds under way. Each ends with its failure, if it has one. */
  private final Map<Path, CompletableFuture<Optional<IOException>>> building =
      new ConcurrentHashMap<>();

  /** Reads the settings under {@code orrery.python}. */
  public VirtualEnvironments(Config settings) {
    Config python = settings.getConfig("orrery.python");
    root = LocalPaths.at(python, "environments");
    builder = new PluginBuilder(python);
  }

  /** A built one. */
  public record Built(Path folder) {
    public String interpreter() {
      return folder.resolve("venv/bin/python").toString();
    }

    /** Whether a top-level module or package of that name is installed in it. */
    public boolean hasModule(String name) throws IOException {
      try (Stream<Path> files = Files.walk(folder.resolve("venv/lib"), 3)) {
        return files.anyMatch(
            file ->
                file.endsWith("site-packages/" + name)
                    || file.endsWith("site-packages/" + name + ".py"));
      }
    }

    FileTime builtAt() throws IOException {
      return Files.getLastModifiedTime(folder.resolve("ready"), LinkOption.NOFOLLOW_LINKS);
    }

    /** A zip of its packages and programs, for a host. */
    FileContent packages() {
      return FileContent.of(folder.resolve("packages.zip"));
    }

    /** The mark is a link to the interpreter that built it, which an upgrade may replace. */
    private boolean isReady() throws IOException {
      Path mark = folder.resolve("ready");
      Path interpreter = Path.of(interpreter());
      return Files.exists(mark) && Files.exists(interpreter) && Files.isSameFile(mark, interpreter);
    }
  }

  /** A declared plugin's environment. The operation's time-out pauses while it is built. */
  public Built of(Invocation invocation, String plugin, Workspace here)
      throws IOException, InterruptedException {
    Value.Dict declaration = invocation.declaredPlugins().getOrDefault(plugin, Value.Dict.EMPTY);
    Invocation.Pause pause = invocation.pauseTimeout();
    try {
      return of(
          invocation.codeOf(plugin).orElseThrow(),
          declaration,
          here,
          warning -> invocation.log(LogLevel.WARNING, warning));
    } finally {
      pause.end();
    }
  }

  /**
   * The environment for this code. Several threads and processes may ask at once.
   *
   * @param declaration the plugin's fields in the blueprint
   * @param here a workspace on this machine
   */
  Built of(PluginCode code, Value.Dict declaration, Workspace here, Consumer<String> warnings)
      throws IOException, InterruptedException {
    InputMap fields = new InputMap("", declaration);
    Value.Dict recipe =
        builder.recipe(identityOf(code, fields), fields.text("install_arguments").orElse(""));
    // An environment's programs name its folder, so one that was moved is built again.
    String key =
        String.join(
            "\n", root.toString(), here.python(), code.digest().hex(), ValueJson.write(recipe));
    Built built = new Built(root.resolve(Digest.of(Utf8.encode(key)).hex().substring(0, 32)));
    while (!built.isReady()) {
      CompletableFuture<Optional<IOException>> own = new CompletableFuture<>();
      CompletableFuture<Optional<IOException>> other = building.putIfAbsent(built.folder(), own);
      if (other != null) {
        await(other);
        continue;
      }
      try {
        builder.build(recipe, code.files(), built.folder(), here, warnings);
        break;
      } catch (IOException e) {
        IOException failure =
            new IOException(
                "cannot build the environment of the plugin '%s': %s"
                    .formatted(code.name(), e.getMessage()),
                e);
        // Being stopped is no failure of the build, and the next in line takes it over.
        if (!Thread.currentThread().isInterrupted()) {
          own.complete(Optional.of(failure));
        }
        throw failure;
      } finally {
        building.remove(built.folder(), own);
        own.complete(Optional.empty());
      }
    }
    return built;
  }

  /** Those who wait for a build share its failure, or each would repeat it in turn. */
  private static void await(CompletableFuture<Optional<IOException>> build)
      throws IOException, InterruptedException {
    try {
      Optional<IOException> failure = build.get();
      if (failure.isPresent()) {
        throw failure.get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** For a package that does not state its own. */
  private static PackageIdentity identityOf(PluginCode code, InputMap declaration) {
    boolean installed = code.version().isPresent();
    return new PackageIdentity(
        declaration
            .text("package_name")
            .filter(any -> !installed)
            .or(() -> Optional.of(code.name()))
            .filter(name -> name.matches("[\\w.-]+")),
        code.version()
            .or(() -> declaration.text("package_version"))
            .filter(version -> version.matches("\\d[\\w.+!-]*"))
            .or(() -> Optional.of("0")));
  }

  PackageIdentity identify(PluginArchive plugin, PackageIdentity known, Workspace here)
      throws IOException, InterruptedException {
    return builder.identify(plugin.contents(), known, here);
  }
}
