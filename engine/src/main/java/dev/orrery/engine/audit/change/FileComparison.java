package dev.orrery.engine.audit.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.BlueprintDifference;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.FileChanges;
import dev.orrery.engine.store.content.StoredFileList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.Uncheck;

/** Compares the files of two blueprints, with a text diff where one can be shown. */
final class FileComparison {
  private static final int LARGEST_FILE = 1 << 20;
  private static final int ALL_TEXT = 16 << 20;

  /**
   * A blueprint can lead a password to its place by defaults, anchors and functions, which no
   * search of its text can follow. Its plan is compared instead.
   */
  private static final Pattern BLUEPRINT_SECTION =
      Pattern.compile(
          "(?m)^\\W{0,4}?(?<! )(imports|inputs|dsl_definitions|workflows|relationships|outputs|capabilities"
              + "|policies|groups|plugins|topology_template|node_templates|[a-z]+_types)[\"']? *:");

  private final ContentStore contents;
  private final TextMask mask;
  private final boolean withText;
  private long textLeft = ALL_TEXT;

  /** One side of a change. */
  private record Version(Digest digest, FileContent content, long size) {
    Value facts() {
      return Value.Dict.EMPTY
          .with("size", Value.of(size))
          .with("executable", Value.of(content.isExecutable()));
    }
  }

  FileComparison(ContentStore contents, TextMask mask, boolean withText) {
    this.contents = contents;
    this.mask = mask;
    this.withText = withText;
  }

  List<BlueprintDifference> between(Digest from, Digest to) {
    StoredFileList before = contents.files(from);
    StoredFileList after = contents.files(to);
    return FileChanges.pathsIn(before, after).stream()
        .filter(
            path ->
                !Objects.equals(before.files().get(path), after.files().get(path))
                    || before.isExecutable(path) != after.isExecutable(path))
        .map(path -> compare(path, version(before, path), version(after, path)))
        .toList();
  }

  private Optional<Version> version(StoredFileList list, String path) {
    return Optional.ofNullable(list.files().get(path))
        .map(
            digest -> {
              FileContent content = contents.fileContent(digest, list.isExecutable(path));
              return new Version(digest, content, Uncheck.get(content::size));
            });
  }

  private BlueprintDifference compare(String path, Optional<Version> from, Optional<Version> to) {
    Optional<String> diff = Optional.empty();
    Optional<String> note = reasonNotToRead(from, to);
    if (note.isEmpty()) {
      String before = read(from);
      String after = read(to);
      note = reasonNotToShow(path, before).or(() -> reasonNotToShow(path, after));
      if (note.isEmpty()) {
        diff = TextDiff.between(before, after, mask);
        note = diff.isPresent() ? note : Optional.of("it has too many lines to compare");
      }
    }
    return new BlueprintDifference(
        BlueprintDifference.Kind.FILE,
        ValuePath.of(path),
        from.map(Version::facts),
        to.map(Version::facts),
        diff.filter(hunks -> !hunks.isEmpty()),
        note);
  }

  private Optional<String> reasonNotToRead(Optional<Version> from, Optional<Version> to) {
    if (from.map(Version::digest).equals(to.map(Version::digest))) {
      return Optional.of(
          to.orElseThrow().content().isExecutable()
              ? "it became executable"
              : "it is no longer executable");
    }
    if (!withText) {
      return Optional.of("its text needs the role operator");
    }
    if (Stream.concat(from.stream(), to.stream()).anyMatch(it -> it.size() > LARGEST_FILE)) {
      return Optional.of("it is too large to compare");
    }
    return textLeft > 0 ? Optional.empty() : Optional.of("too much other text has changed");
  }

  private String read(Optional<Version> version) {
    byte[] bytes = version.map(it -> it.content().get()).orElseGet(() -> new byte[0]);
    textLeft -= bytes.length;
    return new String(bytes, UTF_8);
  }

  private Optional<String> reasonNotToShow(String path, String text) {
    String name = FilenameUtils.getName(path).toLowerCase(Locale.ROOT);
    if (text.indexOf('\0') >= 0) {
      return Optional.of("it is binary");
    }
    if (text.contains("tosca_definitions_version")
        || (FilenameUtils.isExtension(name, "yaml", "yml")
            && BLUEPRINT_SECTION.matcher(text).find())) {
      return Optional.of("a blueprint's changes show as those of its plan");
    }
    boolean isScript =
        text.isEmpty()
            || text.startsWith("#!")
            || FilenameUtils.isExtension(name, "sh", "py", "ps1");
    return !isScript
            && (name.endsWith(".key")
                || mask.names().covers(FilenameUtils.getBaseName(path), false)
                || mask.names().covers(name, false))
        ? Optional.of("its name is that of a credential")
        : Optional.empty();
  }
}
