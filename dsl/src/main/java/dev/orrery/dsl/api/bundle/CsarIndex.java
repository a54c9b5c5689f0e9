package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.tosca.load.ArchiveRoot;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The index of a TOSCA archive. */
final class CsarIndex {
  private static final Pattern ENTRY =
      Pattern.compile("(?m)^\uFEFF?\\s*Entry-Definitions:[ \\t]*(\\S.*?)\\s*$");

  private CsarIndex() {}

  /** The main template that a folder's index names, if it has an index. */
  static Optional<String> entryIn(Path folder, Path source) {
    Path index = folder.resolve(ArchiveRoot.INDEX);
    if (!Files.isRegularFile(index)) {
      return Optional.empty();
    }
    try {
      Matcher entry = ENTRY.matcher(new String(Files.readAllBytes(index), StandardCharsets.UTF_8));
      if (!entry.find()) {
        throw new BundleException(
            "the %s of '%s' has no line 'Entry-Definitions: FILE'"
                .formatted(ArchiveRoot.INDEX, source));
      }
      return Optional.of(entry.group(1));
    } catch (IOException e) {
      throw new BundleException(
          "cannot read the %s of '%s'".formatted(ArchiveRoot.INDEX, source), e);
    }
  }
}
