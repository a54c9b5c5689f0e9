package dev.orrery.dsl.library;

import dev.orrery.dsl.api.Span;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the built-in types that an import stands for. */
public final class BuiltInLibrary {
  private static final String FILE = "types(?:_1_\\d)?\\.yaml";
  private static final Pattern RELATIVE = Pattern.compile("cloudify/types/" + FILE);
  private static final Pattern PUBLISHED =
      Pattern.compile(
          "https?://[^/]+/(?:spec/cloudify/([^/]+)|cloudify-cosmo/cloudify-manager/([^/]+)/resources/rest-service/cloudify/types)/"
              + FILE);

  private BuiltInLibrary() {}

  /** Empty for a plugin or a release that the library lacks: no other stands in for it. */
  public static Optional<LibraryEdition> find(String location) {
    if (RELATIVE.matcher(location).matches()) {
      return edition(LibraryFile.BASE_TYPES, "latest");
    }
    Matcher url = PUBLISHED.matcher(location);
    return url.matches()
        ? edition(LibraryFile.BASE_TYPES, url.group(url.group(1) == null ? 2 : 1))
        : PluginImports.find(location);
  }

  /** What diagnostics call a file of the library. */
  public static String nameOf(String what) {
    return LibraryEdition.NAME_PREFIX + what + ">";
  }

  /** The text of a file that lies beside a class. */
  public static String resource(Class<?> owner, String name) {
    try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean holds(Span span) {
    return span.file().startsWith(LibraryEdition.NAME_PREFIX);
  }

  static Optional<LibraryEdition> edition(LibraryFile definition, String release) {
    if (release.equals("master") || release.equals("latest")) {
      return Optional.of(new LibraryEdition(definition, definition.newest));
    }
    return ReleaseNumber.parse(release)
        .filter(definition::covers)
        .map(number -> new LibraryEdition(definition, number));
  }
}
