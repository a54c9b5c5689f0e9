package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** The files that a blueprint names: in its values, its scripts and playbooks, or its plugins. */
final class FileMentions {
  private static final Pattern PATH = Pattern.compile("(?U)[\\w./+@-]+");

  /** What tells people how to run the blueprint. */
  private static final Pattern FOR_PEOPLE =
      Pattern.compile("^\\s*#|\\b(cfy|orrery|opera) .*\\s--?i");

  /** What a script may run in its turn. A README names files too, and uses none. */
  private static final Pattern CODE = Pattern.compile("(?i)\\.((ba|k|z)?sh|py|ps1|ya?ml)$");

  private final Set<String> paths = new HashSet<>();
  private final Set<String> names = new HashSet<>();

  FileMentions(Plan plan, Bundle bundle) {
    addValue(CloudifyJson.of(plan));
    Map<String, Path> unread = new HashMap<>(bundle.files());
    List<String> code =
        unread.keySet().stream()
            .filter(path -> paths.contains(path) || path.matches("plugins/.*\\.py"))
            .toList();
    while (!code.isEmpty()) {
      for (String path : code) {
        String text = PrivateFiles.textOf(Objects.requireNonNull(unread.remove(path)));
        if (!PrivateFiles.isBlueprint(text) || !path.matches(".*\\.ya?ml")) {
          addText(text, "");
          addText(text, FilenameUtils.getPath(path));
        }
      }
      code = unread.keySet().stream().filter(paths::contains).filter(CODE.asPredicate()).toList();
    }
  }

  /** Its folder counts too, as in {@code config/$stage.yaml}. */
  boolean include(String path) {
    return paths.contains(path)
        || (path.contains("/") && paths.contains(FilenameUtils.getPath(path)));
  }

  /** In any folder, as in {@code $folder/app.json}. */
  boolean includeNameOf(String path) {
    return FilenameUtils.indexOfExtension(path) > 0 && names.contains(FilenameUtils.getName(path));
  }

  private void addValue(Value value) {
    if (value instanceof Value.Dict dict) {
      dict.without("description").entries().values().forEach(this::addValue);
    } else if (value instanceof Value.Items items) {
      items.values().forEach(this::addValue);
    } else if (value instanceof Value.Text text) {
      addPath(text.value());
      // It may be a script, or a command.
      if (text.value().contains("resource")) {
        addText(text.value(), "");
      }
    }
  }

  private void addText(String text, String folder) {
    text.lines()
        .filter(FOR_PEOPLE.asPredicate().negate())
        .flatMap(line -> PATH.matcher(line).results())
        .map(MatchResult::group)
        // A lone dot or slash is the shell's, and names no folder.
        .filter(word -> !word.matches("[./]+"))
        .forEach(word -> addPath(folder + word));
  }

  /** An imported file's paths have its namespace before them. */
  private void addPath(String text) {
    if (text.indexOf('\0') < 0) {
      names.add(FilenameUtils.getName(text));
      Optional.ofNullable(FilenameUtils.normalize(text, true))
          .ifPresent(path -> paths.add(path.replaceFirst("^[^/]+--", "")));
    }
  }
}
