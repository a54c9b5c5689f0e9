package dev.orrery.engine.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.api.Digest;
import dev.orrery.api.ExtensionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One jar of plugins and workflows, or the same unpacked, with a class loader of its own. */
public final class ExtensionJar {
  private static final Logger LOG = LoggerFactory.getLogger(ExtensionJar.class);
  static final String SERVICES = "META-INF/services/";

  private final Path file;
  private final URLClassLoader loader;
  private final List<Plugin> plugins = new ArrayList<>();
  private final List<Workflow> workflows = new ArrayList<>();
  private final List<Plugin> toClose = new ArrayList<>();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final String sha256;

  ExtensionJar(Path file, List<Path> libraries) {
    if (!Files.isDirectory(file)) {
      requireReadable(file);
    }
    this.file = file;
    try (Stream<Path> files = Files.walk(file, FileVisitOption.FOLLOW_LINKS)) {
      MessageDigest hash = Digest.newHash();
      for (Path each : files.filter(Files::isRegularFile).sorted().toList()) {
        hash.update(Files.readAllBytes(each));
      }
      sha256 = Digest.of(hash).hex();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
    loader =
        new URLClassLoader(
            file.getFileName().toString(),
            Stream.concat(Stream.of(file), libraries.stream())
                .map(ExtensionJar::urlOf)
                .toArray(URL[]::new),
            Workflow.class.getClassLoader());
  }

  private static URL urlOf(Path file) {
    try {
      return file.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A class loader passes over a jar that it cannot read. */
  static void requireReadable(Path jar) {
    try {
      new ZipFile(jar.toFile()).close();
    } catch (IOException e) {
      throw unreadable(jar, e);
    }
  }

  private static Refusal unreadable(Path jar, IOException e) {
    return new Refusal(
        Refusal.Reason.INVALID,
        "'%s' cannot be read as a jar: %s"
            .formatted(jar, Files.exists(jar) ? e.getMessage() : "there is no such file"),
        e);
  }

  /** Makes all that the jar lists. */
  void load(Config settings) {
    int listed =
        makeEach(Workflow.class, this::add)
            + makeEach(Plugin.class, this::add)
            + makeEach(PluginProvider.class, each -> each.plugins(settings).forEach(this::add));
    if (listed == 0) {
      throw refusal(
          ("lists no workflow and no plugin. Name their classes in its %s%s, or in %s."
                  + " If it is a library, move it to '%s'")
              .formatted(
                  SERVICES,
                  Workflow.class.getName(),
                  Plugin.class.getName(),
                  file.resolveSibling("lib")));
    }
  }

  private void add(Workflow workflow) {
    requireName(workflow.name(), workflow);
    // Asked now, so that a fault shows here and not in each list of a deployment's workflows.
    Objects.requireNonNull(workflow.parameters(), "parameters() returned null");
    workflows.add(ExtensionCalls.to(Workflow.class, workflow, this));
  }

  private void add(Plugin plugin) {
    toClose.add(plugin);
    requireName(plugin.name(), plugin);
    if (plugin.runsPluginCode()) {
      throw new IllegalArgumentException(
          "runsPluginCode() is true, so it would replace the built-in runner of Python plugins");
    }
    plugins.add(ExtensionCalls.to(Plugin.class, plugin, this));
  }

  private static void requireName(@Nullable String name, Object owner) {
    if (name == null || name.isBlank()) {
      throw new IllegalArgumentException(owner.getClass().getName() + ".name() gives no name");
    }
  }

  private <T> int makeEach(Class<T> service, Consumer<T> made) {
    List<String> names = listed(service);
    for (String name : names) {
      try (var unused = new ContextLoader(loader)) {
        Class<?> type = Class.forName(name, true, loader);
        if (!service.isAssignableFrom(type)) {
          throw new ClassCastException("it does not implement " + service.getName());
        }
        made.accept(service.cast(type.getConstructor().newInstance()));
      } catch (ClassNotFoundException e) {
        throw refusal("lists the class %s, and does not have it".formatted(name), e);
      } catch (NoSuchMethodException | IllegalAccessException | InstantiationException e) {
        throw refusal(
            "lists %s, which must be a public class with a public constructor that takes nothing"
                .formatted(name),
            e);
      } catch (InvocationTargetException | RuntimeException | LinkageError e) {
        throw refusal("cannot load %s: %s".formatted(name, problemIn(e)), e);
      }
    }
    return names.size();
  }

  /**
   * ServiceLoader would also give what Orrery and the libraries list, and not say which is whose.
   */
  private List<String> listed(Class<?> service) {
    try (FileSystem jar = Files.isDirectory(file) ? null : FileSystems.newFileSystem(file)) {
      Path list = (jar == null ? file : jar.getPath("/")).resolve(SERVICES + service.getName());
      return Files.notExists(list)
          ? List.of()
          : new String(Files.readAllBytes(list), UTF_8)
              .lines()
              .map(line -> line.replaceAll("\uFEFF|#.*", "").strip())
              .filter(line -> !line.isEmpty())
              .distinct()
              .toList();
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** What went wrong in the jar's code, in words that say what to do. */
  String problemIn(Throwable thrown) {
    Throwable cause = thrown.getCause();
    if (cause != null
        && (thrown instanceof InvocationTargetException
            || thrown instanceof ExceptionInInitializerError)) {
      return problemIn(cause);
    } else if (thrown instanceof UnsupportedClassVersionError) {
      int running = Runtime.version().feature();
      return "it was built for a newer Java than this one, %d. Build it with --release %d (%s)"
          .formatted(running, running, thrown.getMessage());
    } else if (cause instanceof ClassNotFoundException) {
      return "it needs the class %s. Put the library that has it in '%s'"
          .formatted(cause.getMessage(), file.resolveSibling("lib"));
    } else if (thrown instanceof IncompatibleClassChangeError) {
      return "it was built against another version of Orrery or of a library: " + thrown;
    }
    return thrown instanceof Refusal || thrown instanceof ConfigException
        ? String.valueOf(thrown.getMessage())
        : thrown.toString();
  }

  Refusal refusal(String problem) {
    return Refusal.invalid("the extension '%s' %s".formatted(file, problem));
  }

  Refusal refusal(String problem, Throwable cause) {
    return new Refusal(
        Refusal.Reason.INVALID, "the extension '%s' %s".formatted(file, problem), cause);
  }

  Path file() {
    return file;
  }

  ClassLoader loader() {
    return loader;
  }

  public List<Plugin> plugins() {
    return List.copyOf(plugins);
  }

  public List<Workflow> workflows() {
    return List.copyOf(workflows);
  }

  List<String> pluginNames() {
    return plugins.stream().map(Plugin::name).toList();
  }

  List<String> workflowNames() {
    return workflows.stream().map(Workflow::name).toList();
  }

  public ExtensionInfo info() {
    return new ExtensionInfo(file.toString(), sha256, workflowNames(), pluginNames());
  }

  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    for (Plugin plugin : toClose) {
      try (var unused = new ContextLoader(loader)) {
        plugin.close();
      } catch (RuntimeException | LinkageError e) {
        LOG.warn("A plugin of the extension {} could not be closed", file, e);
      }
    }
    try {
      loader.close();
    } catch (IOException e) {
      LOG.warn("The extension {} could not be closed", file, e);
    }
  }
}
