package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.yaml.Yaml;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides what an operation's implementation, or a workflow's mapping, runs. */
final class TaskResolver {
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:");
  private static final String SCRIPT_PATH = "script_path";
  private static final String SCRIPT_SOURCE = "script_source";

  /** What is being mapped, with Cloudify's code for a mapping that fits nothing. */
  enum Use {
    NODE(10, "script_runner.tasks.run"),
    RELATIONSHIP(19, "script_runner.tasks.run"),
    WORKFLOW(21, "script_runner.tasks.execute_workflow");

    private final int code;
    private final String scriptTask;

    Use(int code, String scriptTask) {
      this.code = code;
      this.scriptTask = scriptTask;
    }
  }

  /**
   * A plugin's task.
   *
   * @param executor the one to use unless the operation states its own
   * @param added the input that names the script or holds its text, if it is one
   */
  record Task(String plugin, String task, Executor executor, Map<String, Expression> added) {}

  private final Map<String, Executor> plugins;
  private final Bundle files;
  private final Set<String> blueprintNamespaces;
  private final DiagnosticReport report;
  private final Map<String, Boolean> isFile = new HashMap<>();

  TaskResolver(
      Map<String, Executor> plugins,
      Bundle files,
      Set<String> blueprintNamespaces,
      DiagnosticReport report) {
    this.plugins = plugins;
    this.files = files;
    this.blueprintNamespaces = blueprintNamespaces;
    this.report = report;
  }

  static boolean isUrl(String text) {
    return URL.matcher(text).lookingAt();
  }

  static boolean isInline(String text) {
    return text.strip().contains("\n");
  }

  /** Empty when nothing is written, or after an error. */
  Optional<Task> resolve(Yaml written, Set<String> inputs, Use use) {
    String text = written.text().orElse("");
    if (text.isEmpty()) {
      return Optional.empty();
    }
    List<String> candidates =
        plugins.keySet().stream().filter(plugin -> text.startsWith(plugin + ".")).toList();
    if (isInline(text)
        || isUrl(text)
        || isFile.computeIfAbsent(text, this::exists)
        || (candidates.isEmpty() && blueprintNamespaces.stream().anyMatch(text::startsWith))) {
      return script(text, written.span(), inputs, use);
    }
    if (candidates.size() == 1) {
      String plugin = candidates.get(0);
      return Optional.of(
          new Task(
              plugin,
              text.substring(plugin.length() + 1),
              Objects.requireNonNull(plugins.get(plugin)),
              Map.of()));
    }
    report.add(
        candidates.isEmpty()
            ? unknown(text, written.span()).withCode(use.code)
            : Diagnostic.error(
                    "ambiguous-implementation",
                    written.span(),
                    "'" + text + "' fits several plugins: " + MessageText.some(candidates))
                .withCode(91)
                .withHint("rename one of them"));
    return Optional.empty();
  }

  private Optional<Task> script(String text, Span span, Set<String> inputs, Use use) {
    for (String input : List.of(SCRIPT_PATH, SCRIPT_SOURCE)) {
      if (inputs.contains(input)) {
        String message = "this is a script, so '" + input + "' cannot be given as well";
        report.add(
            Diagnostic.error("repeated-script", span, message)
                .withCode(60)
                .withHint("remove '" + input + "'"));
      }
    }
    Optional<String> plugin =
        plugins.keySet().stream()
            .filter(
                name -> name.equals("script") || name.endsWith(ImportEntry.DELIMITER + "script"))
            .findFirst();
    if (plugin.isEmpty()) {
      String message = "a script needs the plugin 'script', which is not declared";
      report.add(
          Diagnostic.error("unknown-plugin", span, message)
              .withCode(61)
              .withHint("import cloudify/types/types.yaml"));
    }
    Map<String, Expression> added =
        Map.of(isInline(text) ? SCRIPT_SOURCE : SCRIPT_PATH, Expression.text(text));
    return plugin.map(name -> new Task(name, use.scriptTask, Executor.AUTO, added));
  }

  private boolean exists(String path) {
    return Stream.of(path, path.replaceFirst(".*" + ImportEntry.DELIMITER, ""))
        .anyMatch(name -> files.fileAt(name.replaceFirst("^/+", "")).isPresent());
  }

  private Diagnostic unknown(String text, Span span) {
    String message = "'" + text + "' is neither a file nor the task of a declared plugin";
    Diagnostic unknown =
        Diagnostic.error("unknown-implementation", span, message)
            .withHint("a script's path is relative to the main blueprint's folder");
    int dot = text.indexOf('.');
    return dot == text.lastIndexOf('.') || text.contains("/")
        ? unknown
        : unknown.suggestClosest(text.substring(0, dot), plugins.keySet());
  }
}
