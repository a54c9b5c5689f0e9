package dev.orrery.dsl.cloudify;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;

/** Looks for Python in or below a folder, through any links. */
final class PythonSearch extends SimpleFileVisitor<Path> {
  private boolean found;

  private PythonSearch() {}

  static boolean findsAnyIn(Path folder) {
    PythonSearch search = new PythonSearch();
    try {
      Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, search);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return search.found && Files.isDirectory(folder);
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    found = attributes.isRegularFile() && file.toString().endsWith(".py");
    return found ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
  }

  /** What cannot be read is named when the blueprint's files are gathered, unless it is ignored. */
  @Override
  public FileVisitResult visitFileFailed(Path file, IOException cause) {
    return FileVisitResult.CONTINUE;
  }
}
