package dev.orrery.testkit.scenario;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The YAML files under some folders, sorted into scenarios and others. A broken scenario counts as
 * a scenario, so that running it tells what is wrong.
 *
 * @param others those that are neither scenarios nor plainly something else, such as a blueprint
 */
public record ScenarioFiles(List<Path> scenarios, List<Path> others) {
  private static final Pattern YAML = Pattern.compile("(?is)[^.].*\\.ya?ml");
  private static final Pattern INPUTS_NAME = Pattern.compile("(?is)(.*[._-])?inputs([._-].*)");
  private static final Pattern SCENARIO_NAME = Pattern.compile("(?is)(.*[._-])?scenario[._-].*");
  private static final List<String> BLUEPRINT_KEYS =
      List.of(
          "tosca_definitions_version",
          "imports",
          "node_types",
          "node_templates",
          "data_types",
          "relationships",
          "plugins",
          "topology_template");

  /** Unlike {@code inputs} or {@code seed}, these are unlikely in any other kind of file. */
  private static final List<String> TELLING_KEYS =
      List.of(
          "expect",
          "workflows",
          "operations",
          "crashes",
          "usual_duration",
          "crash_sweep",
          "check_resources");

  private static final Pattern KEY = Pattern.compile("(?m)^[\\uFEFF\"']*(\\w+)[\"']? *:");

  private enum Kind {
    SCENARIO,
    KNOWN,
    OTHER
  }

  public ScenarioFiles {
    scenarios = List.copyOf(scenarios);
    others = List.copyOf(others);
  }

  public static ScenarioFiles in(Path folder) {
    return in(List.of(folder));
  }

  /**
   * Searches folders, and takes each file for a scenario.
   *
   * @throws Refusal if a path does not exist or cannot be read, or is a folder with no scenario
   */
  public static ScenarioFiles in(List<Path> paths) {
    Map<Path, Path> scenarios = new LinkedHashMap<>();
    Map<Path, Path> others = new LinkedHashMap<>();
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw Refusal.notFound("there is no file or folder '" + path + "'");
      }
      ScenarioFiles found =
          Files.isDirectory(path) ? under(path) : new ScenarioFiles(List.of(path), List.of());
      found.scenarios.forEach(file -> scenarios.putIfAbsent(whole(file), file));
      found.others.forEach(file -> others.putIfAbsent(whole(file), file));
    }
    others.keySet().removeAll(scenarios.keySet());
    return new ScenarioFiles(List.copyOf(scenarios.values()), List.copyOf(others.values()));
  }

  private static ScenarioFiles under(Path folder) {
    Map<Path, Kind> kinds = new TreeMap<>();
    yamlFilesUnder(folder).forEach(file -> kinds.put(file, kindOf(file)));
    Set<Path> named =
        withKind(kinds, Kind.SCENARIO).stream()
            .flatMap(ScenarioFiles::argumentFilesOf)
            .collect(Collectors.toSet());
    kinds.keySet().removeIf(file -> named.contains(whole(file)));
    ScenarioFiles found =
        new ScenarioFiles(withKind(kinds, Kind.SCENARIO), withKind(kinds, Kind.OTHER));
    if (found.scenarios.isEmpty()) {
      throw Refusal.notFound(
          "there is no scenario in '%s': a scenario is a YAML file with 'expect', 'workflows' or 'operations', or in a folder named 'scenarios'"
              .formatted(folder));
    }
    return found;
  }

  private static List<Path> withKind(Map<Path, Kind> kinds, Kind wanted) {
    return kinds.keySet().stream().filter(file -> kinds.get(file) == wanted).toList();
  }

  private static Kind kindOf(Path file) {
    Optional<Value> value = Values.read(file).result();
    Collection<String> keys = value.map(ScenarioFiles::keysOf).orElseGet(() -> keysInBroken(file));
    if (keys.contains(BLUEPRINT_KEYS.get(0))) {
      return Kind.KNOWN;
    }
    String name = file.getFileName().toString();
    if (keys.stream().anyMatch(key -> isTelling(key, value))) {
      return Kind.SCENARIO;
    }

    Path above = whole(file).resolveSibling("");
    boolean placed =
        IntStream.range(Math.max(0, above.getNameCount() - 2), above.getNameCount())
                .anyMatch(index -> above.getName(index).toString().equals("scenarios"))
            && !above.endsWith("inputs");
    boolean inputs =
        INPUTS_NAME.matcher(name).matches()
            && !(placed && keys.stream().anyMatch(Scenario.KEYS::contains));
    if (inputs || keys.stream().anyMatch(BLUEPRINT_KEYS::contains)) {
      return Kind.KNOWN;
    }
    return placed || SCENARIO_NAME.matcher(name).matches() ? Kind.SCENARIO : Kind.OTHER;
  }

  /** An input may have such a name, and a blueprint has a map of workflows, so the shape counts. */
  private static boolean isTelling(String key, Optional<Value> file) {
    Optional<Value> value = file.flatMap(ValuePath.of(key)::find);
    return switch (key) {
      case "expect" -> value.map(Value.Dict.class::isInstance).orElse(true);
      case "workflows" -> value.map(Value.Items.class::isInstance).orElse(true);
      case "operations", "crashes" ->
          value
              .map(
                  it ->
                      it instanceof Value.Items list
                          && list.values().stream().anyMatch(Value.Dict.class::isInstance))
              .orElse(true);
      default -> TELLING_KEYS.contains(key);
    };
  }

  private static Collection<String> keysOf(Value value) {
    return value instanceof Value.Dict dict ? dict.entries().keySet() : List.of();
  }

  private static Collection<String> keysInBroken(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(1 << 20), StandardCharsets.UTF_8);
      return KEY.matcher(text).results().map(key -> key.group(1)).toList();
    } catch (IOException e) {
      // Running it then says that it cannot be read.
      return TELLING_KEYS;
    }
  }

  /** The files that a scenario takes inputs or parameters from. */
  private static Stream<Path> argumentFilesOf(Path file) {
    try {
      ScenarioField root = ScenarioField.read(file);
      Stream<ScenarioField> parameters =
          root.items("workflows").stream()
              .filter(step -> step.value() instanceof Value.Dict)
              .flatMap(step -> step.get("parameters").stream());
      return Stream.concat(root.get("inputs").stream(), parameters)
          .filter(field -> field.value() instanceof Value.Text)
          .map(field -> whole(field.existingFile()))
          .filter(named -> !named.equals(whole(file)))
          .toList()
          .stream();
    } catch (Refusal reportedWhenItRuns) {
      return Stream.of();
    }
  }

  private static List<Path> yamlFilesUnder(Path root) {
    List<Path> files = new ArrayList<>();
    SimpleFileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.equals(root) || !isLeftOut(folder)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!attributes.isOther() && YAML.matcher(file.getFileName().toString()).matches()) {
              files.add(root.equals(Path.of(".")) ? file.normalize() : file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
            if (cause instanceof FileSystemLoopException
                || (!file.equals(root) && isLeftOut(file))) {
              return FileVisitResult.CONTINUE;
            }
            throw cause;
          }
        };
    try {
      Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (IOException e) {
      throw new Refusal(Refusal.Reason.INVALID, "cannot read " + e.getMessage(), e);
    }
    return files;
  }

  /** Maven's output holds copies of the scenarios among a project's resources. */
  private static boolean isLeftOut(Path folder) {
    String name = folder.getFileName().toString();
    return name.startsWith(".")
        || name.equals("node_modules")
        || (name.equals("target") && Files.exists(folder.resolveSibling("pom.xml")));
  }

  private static Path whole(Path file) {
    return file.toAbsolutePath().normalize();
  }
}
