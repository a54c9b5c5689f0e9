package dev.orrery.dsl.tosca.load;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** The top folder of a TOSCA archive, which its index marks. */
public final class ArchiveRoot {
  public static final String INDEX = "TOSCA-Metadata/TOSCA.meta";

  private ArchiveRoot() {}

  /** The nearest folder around a template that has an index, or else the template's own. */
  static Path of(Path mainFile) {
    Path folder = mainFile.toAbsolutePath().normalize().resolveSibling("");
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .filter(each -> Files.isRegularFile(each.resolve(INDEX)))
        .findFirst()
        .orElse(folder);
  }
}
