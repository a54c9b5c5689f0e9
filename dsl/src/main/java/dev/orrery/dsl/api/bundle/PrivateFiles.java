package dev.orrery.dsl.api.bundle;

import static java.util.stream.Collectors.groupingBy;

import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the files that hold credentials out of a bundle: inputs files, and keys. */
public final class PrivateFiles {
  /** No inputs file or key is larger. */
  private static final long LARGEST_BYTES = 256 << 10;

  /** Equal content says nothing of a file that holds only {@code {}}. */
  private static final long SMALLEST_COPY_BYTES = 8;

  /** Up to this size a file is looked into, though its name is not that of YAML or JSON. */
  private static final long LARGEST_UNMARKED_BYTES = 8 << 10;

  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9+/]{43}=");

  /** With what editors add to their copies. */
  private static final Pattern DATA =
      Pattern.compile("(?i)\\.(ya?ml|json)(~|\\.(bak|old|orig|save|sw.))?$");

  private static final Pattern FIRST_NAME =
      Pattern.compile("(?:[\\s{\"']++|[#%].*+|---)*+([^:\"'\\n]++)");

  private static final Pattern INPUTS_NAME =
      Pattern.compile("(?i)(^|/)inputs/|inputs[^/]*$|(^|[/._-])input\\b[^/]*\\.ya?ml[^/]*$");

  /** The variables of a plugin or a playbook often have the names of the inputs. */
  private static final Pattern OF_A_TOOL =
      Pattern.compile("^plugins/|(^|/)(roles|group_vars|host_vars)/");

  private PrivateFiles() {}

  /**
   * Leaves out these files, under whatever name, and their copies. A {@code !} line in {@code
   * .cfyignore} keeps one.
   */
  public static Bundle without(Collection<Path> given, Bundle bundle) {
    IgnoreRules rules = rulesOf(bundle);
    return bundle.leavingOut(
        copiesOf(given, bundle).stream().filter(path -> !rules.keeps(Path.of(path))).toList());
  }

  /** The same for the master key, which nothing keeps. */
  public static Bundle withoutKey(Path keyFile, Bundle bundle) {
    return bundle.leavingOut(copiesOf(List.of(keyFile), bundle));
  }

  /** Leaves out what is plainly an inputs file or a key file, unless the blueprint uses it. */
  public static Bundle withoutUnused(Compiled compiled, Bundle bundle) {
    Set<String> inputs = compiled.plan().inputs().keySet();
    List<String> found =
        bundle.files().entrySet().stream()
            .filter(file -> !compiled.sources().files().containsKey(file.getKey()))
            .filter(file -> isPrivate(file.getKey(), file.getValue(), inputs))
            .map(Map.Entry::getKey)
            .toList();
    if (found.isEmpty()) {
      return bundle;
    }
    IgnoreRules rules = rulesOf(bundle);
    FileMentions mentions = new FileMentions(compiled.plan(), bundle);
    return bundle.leavingOut(
        found.stream()
            .filter(path -> !rules.keeps(Path.of(path)) && !mentions.include(path))
            // A script may well speak of some other inputs.yaml.
            .filter(path -> isNamedAsInputs(path) || !mentions.includeNameOf(path))
            .toList());
  }

  /** Says what was left out, if anything was. */
  public static Optional<Diagnostic> warningAbout(Bundle bundle) {
    if (bundle.leftOut().isEmpty()) {
      return Optional.empty();
    }
    String message =
        "not uploaded, since inputs files, settings and keys hold credentials: %s. If an operation needs one, add the line '!PATH' to %s"
            .formatted(String.join(", ", bundle.leftOut()), IgnoreRules.FILE);
    return Optional.of(Diagnostic.warning("files-left-out", message));
  }

  /** The file with the {@code !} lines, which must go wherever the bundle is sorted again. */
  public static Optional<Path> rulesFileOf(Bundle bundle) {
    return bundle.fileAt(IgnoreRules.FILE);
  }

  private static IgnoreRules rulesOf(Bundle bundle) {
    return IgnoreRules.in(bundle.mainFile().resolveSibling("."));
  }

  private static List<String> copiesOf(Collection<Path> given, Bundle bundle) {
    Map<Long, List<Path>> bySize =
        given.stream().filter(Files::isRegularFile).collect(groupingBy(PrivateFiles::sizeOf));
    return bundle.files().entrySet().stream()
        .filter(file -> !file.getKey().equals(bundle.mainFile().getFileName().toString()))
        .filter(
            file ->
                bySize.getOrDefault(sizeOf(file.getValue()), List.of()).stream()
                    .anyMatch(original -> isCopy(file.getValue(), original)))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isCopy(Path file, Path original) {
    try {
      return sizeOf(file) < SMALLEST_COPY_BYTES
          ? Files.isSameFile(file, original)
          : Files.mismatch(file, original) < 0;
    } catch (IOException e) {
      // What cannot be read cannot be uploaded either.
      return false;
    }
  }

  private static boolean isNamedAsInputs(String path) {
    return DATA.matcher(path).find() && INPUTS_NAME.matcher(path).find();
  }

  /** By its name, unless it holds a blueprint, or a list as a playbook does. */
  static boolean isInputsFile(String path, Path file) {
    if (!isNamedAsInputs(path)) {
      return false;
    }
    String text = textOf(file);
    return !isBlueprint(text) && !(valueOf(text) instanceof Value.Items);
  }

  static boolean isBlueprint(String text) {
    return text.contains("tosca_definitions_version");
  }

  private static Value valueOf(String text) {
    return Values.parse(text, "").result().orElse(Value.none());
  }

  private static boolean isPrivate(String path, Path file, Set<String> inputs) {
    String text = textOf(file, DATA.matcher(path).find() ? LARGEST_BYTES : LARGEST_UNMARKED_BYTES);
    if (OF_A_TOOL.matcher(path).find()) {
      return holdsKeys(text);
    }
    return isNamedAsInputs(path)
        ? isInputsFile(path, file)
        : holdsKeys(text) || holdsInputs(text, inputs);
  }

  private static boolean holdsInputs(String text, Set<String> inputs) {
    // Parsing is slow, and the first name mostly settles it.
    Matcher first = FIRST_NAME.matcher(text);
    return first.lookingAt()
        && inputs.contains(first.group(1).strip())
        // A template may be valid YAML too.
        && !text.contains("{{")
        && valueOf(text) instanceof Value.Dict values
        && inputs.containsAll(values.entries().keySet());
  }

  private static boolean holdsKeys(String text) {
    return !text.isBlank()
        && text.lines()
            .map(String::strip)
            .allMatch(line -> line.isEmpty() || KEY.matcher(line).matches());
  }

  static String textOf(Path file) {
    return textOf(file, LARGEST_BYTES);
  }

  /** Empty if it is large, or cannot be read. */
  private static String textOf(Path file, long largest) {
    try {
      return sizeOf(file) > largest
          ? ""
          : new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
    } catch (IOException e) {
      return "";
    }
  }

  private static long sizeOf(Path file) {
    return file.toFile().length();
  }
}
