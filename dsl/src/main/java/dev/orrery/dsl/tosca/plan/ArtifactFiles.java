package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.tosca.ImplementationInputs.File;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.load.TemplateFiles;
import dev.orrery.dsl.yaml.Yaml;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Optional;

/** Says which files an artifact stands for, and where they go. */
record ArtifactFiles(Yaml repositories, TemplateFiles files, DiagnosticReport report) {
  /**
   * One use of an artifact.
   *
   * @param value what {@code get_artifact} gives: its location, or else a placeholder that the
   *     operation replaces with the path of its own copy
   */
  record Use(Expression value, List<File> files) {}

  /** Its path from the main file's folder, or its URL. */
  String pathOf(Yaml artifact) {
    String file = artifact.get("file").display();
    return artifact
        .get("repository")
        .text()
        .flatMap(name -> repositories.get(name).get("url").text())
        .map(url -> TemplateFiles.inRepository(url, file))
        .orElse(file);
  }

  Use use(Yaml artifact, Optional<Expression> location, boolean remove) {
    String path = pathOf(artifact);
    String name = path.replaceFirst("[?#].*|/+$", "").replaceFirst(".*/", "");
    String placeholder = "<artifact " + path + ">";
    List<String> inside = below(path, artifact.get("file").span());
    if (!inside.isEmpty()) {
      return new Use(
          Expression.text(placeholder),
          inside.stream()
              .map(each -> plain(path + "/" + each, name + "/" + each, placeholder))
              .toList());
    }
    Optional<String> checksum = artifact.get("checksum").text();
    Optional<String> algorithm = artifact.get("checksum_algorithm").text();
    File file = new File(path, name, placeholder, location, remove, checksum, algorithm);
    return new Use(location.orElse(Expression.text(placeholder)), List.of(file));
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

  private static File plain(String path, String name, String placeholder) {
    return new File(
        path, name, placeholder, Optional.empty(), false, Optional.empty(), Optional.empty());
  }
}
