package dev.orrery.app.cli.session;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The files that a word names: one file, those in a folder, or those that fit a wildcard. */
final class InputFiles {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

  private InputFiles() {}

  /** Pipes count, so that {@code -i <(command)} works. */
  static boolean exist(String word) {
    return !word.isEmpty() && new File(word).exists();
  }

  static boolean isWildcard(String word) {
    return WILDCARD.matcher(word).find();
  }

  /** In the order of their names. */
  static List<Path> namedBy(String word) {
    Path path = Path.of(word);
    try {
      List<Path> files =
          Files.isDirectory(path)
              ? entries(path, "*")
              : exist(word) ? List.of(path) : fitting(path);
      if (files.isEmpty()) {
        throw CommandFailure.because("there is no file in '" + word + "'");
      }
      return files;
    } catch (IOException e) {
      throw CommandFailure.because("cannot list the files in " + e.getMessage());
    } catch (PatternSyntaxException e) {
      throw CommandFailure.because("'" + word + "' is no valid wildcard: " + e.getDescription());
    }
  }

  private static List<Path> fitting(Path pattern) throws IOException {
    if (Files.exists(pattern)) {
      return List.of(pattern);
    }
    Path parent = pattern.getParent();
    List<Path> found = new ArrayList<>();
    for (Path folder : parent == null ? List.of(Path.of("")) : fitting(parent)) {
      if (Files.isDirectory(folder)) {
        found.addAll(entries(folder, String.valueOf(pattern.getFileName())));
      }
    }
    return found;
  }

  /** Hidden files and editors' backups count only if the pattern spells their mark out. */
  private static List<Path> entries(Path folder, String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> all = Files.newDirectoryStream(folder, glob)) {
      for (Path entry : all) {
        String name = String.valueOf(entry.getFileName());
        if ((glob.startsWith(".") || !name.startsWith("."))
            && (glob.endsWith("~") || !name.endsWith("~"))) {
          found.add(entry);
        }
      }
    }
    return found.stream().sorted().toList();
  }
}
