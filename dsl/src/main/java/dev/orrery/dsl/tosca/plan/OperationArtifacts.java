package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.load.TemplateFiles;
import dev.orrery.dsl.yaml.Yaml;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says which files an operation is given, and where they go. */
record OperationArtifacts(Yaml repositories, TemplateFiles files, DiagnosticReport report) {
  /**
   * One use of an artifact.
   *
   * @param value what {@code get_artifact} gives: its location, or else a placeholder that the
   *     operation replaces with the path of its own copy
   * @param files as {@link Operation#FILES} lists them
   */
  record Use(Expression value, List<Expression> files) {}

  /** Its path from the main file's folder, or its URL. */
  String pathOf(Yaml artifact) {
    String file = artifact.get("file").display();
    return artifact
        .get("repository")
        .text()
        .flatMap(name -> repositories.get(name).get("url").text())
        .map(url -> url.replaceFirst("/*$", "/") + file.replaceFirst("^/+", ""))
        .orElse(file);
  }

  Use use(Yaml artifact, Optional<Expression> location, boolean remove) {
    String path = pathOf(artifact);
    String name = path.replaceFirst("[?#].*|/+$", "").replaceFirst(".*/", "");
    Value placeholder = Value.of("<artifact " + path + ">");
    List<String> inside = below(path, artifact.get("file").span());
    if (!inside.isEmpty()) {
      return new Use(
          Expression.of(placeholder),
          inside.stream()
              .map(each -> Expression.dict(file(path + "/" + each, name + "/" + each, placeholder)))
              .toList());
    }
    Map<String, Expression> file = file(path, name, placeholder);
    location.ifPresent(place -> file.put("location", place));
    if (remove) {
      file.put("remove", Expression.of(Value.of(true)));
    }
    Stream.of("checksum", "checksum_algorithm")
        .filter(key -> !artifact.get(key).isNull())
        .forEach(key -> file.put(key, Expression.of(artifact.get(key).toValue())));
    return new Use(location.orElse(Expression.of(placeholder)), List.of(Expression.dict(file)));
  }

  private List<String> below(String path, Span named) {
    try {
      return files.below(path);
    } catch (IOException e) {
      report.error(
          "unreadable-artifact",
          named,
          "cannot read all of the folder '%s': %s%s",
          path,
          String.valueOf(e.getMessage()),
          e instanceof AccessDeniedException ? ": permission denied" : "");
      return List.of();
    }
  }

  private static Map<String, Expression> file(String path, String name, Value placeholder) {
    Map<String, Expression> file = new LinkedHashMap<>();
    file.put("path", Expression.of(Value.of(path)));
    file.put("name", Expression.of(Value.of(name)));
    file.put("placeholder", Expression.of(placeholder));
    return file;
  }
}
