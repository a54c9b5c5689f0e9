package dev.orrery.dsl.api.bundle;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The index of a TOSCA archive. */
public final class Csar {
  static final String META = "TOSCA-Metadata/TOSCA.meta";
  private static final Pattern ENTRY =
      Pattern.compile("(?m)^\uFEFF?\\s*Entry-Definitions:[ \\t]*(\\S.*?)\\s*$");

  private Csar() {}

  /** The main template that a folder's index names, if it has an index. */
  static Optional<String> entryIn(Path folder, Path source) {
    Path index = folder.resolve(META);
    if (!Files.isRegularFile(index)) {
      return Optional.empty();
    }
    try {
      Matcher entry = ENTRY.matcher(new String(Files.readAllBytes(index), StandardCharsets.UTF_8));
      if (!entry.find()) {
        throw new BundleException(
            "the %s of '%s' has no line 'Entry-Definitions: FILE'".formatted(META, source));
      }
      return Optional.of(entry.group(1));
    } catch (IOException e) {
      throw new BundleException("cannot read the %s of '%s'".formatted(META, source), e);
    }
  }

  /** The nearest folder around a template that has an index, or else the template's own. */
  public static Path rootOf(Path mainFile) {
    Path folder = mainFile.toAbsolutePath().normalize().resolveSibling("");
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .filter(each -> Files.isRegularFile(each.resolve(META)))
        .findFirst()
        .orElse(folder);
  }
}
