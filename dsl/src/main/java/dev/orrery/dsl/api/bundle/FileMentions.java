package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;

/** The files that a blueprint names: in its values, its scripts and playbooks, or its plugins. */
final class FileMentions {
  private static final Pattern PATH = Pattern.compile("(?U)[\\w./+@-]+");

  /** What tells people how to run the blueprint. */
  private static final Pattern FOR_PEOPLE =
      Pattern.compile("^\\s*#|\\b(cfy|orrery|opera) .*\\s--?i");

  private final Set<String> paths = new HashSet<>();

  FileMentions(Plan plan, Bundle bundle) {
    addValue(CloudifyJson.of(plan));
    List<String> code =
        bundle.files().keySet().stream()
            .filter(path -> paths.contains(path) || path.matches("plugins/.*\\.py"))
            .toList();
    for (String path : code) {
      String text = PrivateFiles.textOf(Objects.requireNonNull(bundle.files().get(path)));
      addText(text, "");
      addText(text, FilenameUtils.getPath(path));
    }
  }

  boolean include(String path) {
    return paths.contains(path);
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
        .forEach(word -> addPath(folder + word.group()));
  }

  /** An imported file's paths have its namespace before them. */
  private void addPath(String text) {
    if (text.indexOf('\0') < 0) {
      Optional.ofNullable(FilenameUtils.normalize(text, true))
          .ifPresent(path -> paths.add(path.replaceFirst("^[^/]+--", "")));
    }
  }
}
