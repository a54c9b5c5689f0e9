package dev.orrery.dsl.api.bundle;

import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Lists the files that belong to a blueprint, through any links. */
final class FolderListing extends SimpleFileVisitor<Path> {
  /** What marks a data folder, whatever its name. */
  private static final String JOURNAL = "journal.mv.db";

  private static final Set<String> NEVER_INCLUDED =
      Set.of(".git", ".orrery", JOURNAL, "journal.lock", "orrery.key", "orrery.key.lock");

  /** The blueprint's own folder may be the data folder too. */
  private static final Set<String> BESIDE_A_JOURNAL = Set.of("door", "door.knock", "door.lock");

  private final Path root;
  private final IgnoreRules ignored;
  private final BundleLimits allowance;
  private final SortedMap<String, Path> files = new TreeMap<>();

  private FolderListing(Path root) {
    this.root = root;
    this.ignored = IgnoreRules.in(root);
    this.allowance =
        new BundleLimits(root, "give it a folder of its own, or name the rest in .cfyignore");
  }

  static SortedMap<String, Path> of(Path root) {
    FolderListing listing = new FolderListing(root);
    try {
      Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, listing);
    } catch (IOException e) {
      throw new BundleException("cannot read '" + root + "'", e);
    }
    return listing.files;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    if (!folder.equals(root) && (isLeftOut(folder, true) || isDataFolder(folder))) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    allowance.addEntry();
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
    if (attributes.isRegularFile() && !isLeftOut(file, false)) {
      if (!Files.isReadable(file)) {
        throw unreadable(file, new AccessDeniedException(file.toString()));
      }
      allowance.addEntry();
      allowance.addBytes(attributes.size());
      files.put(root.relativize(file).toString().replace(File.separatorChar, '/'), file);
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException cause) {
    // A link to a folder above it adds nothing, and neither does a file that has just gone.
    if (cause instanceof FileSystemLoopException
        || cause instanceof NoSuchFileException
        || isLeftOut(file, Files.isDirectory(file))) {
      return FileVisitResult.CONTINUE;
    }
    throw unreadable(file, cause);
  }

  private boolean isLeftOut(Path path, boolean isFolder) {
    Path relative = root.relativize(path);
    return NEVER_INCLUDED.contains(relative.getFileName().toString())
        || (BESIDE_A_JOURNAL.contains(relative.toString()) && isDataFolder(root))
        || ignored.matches(relative, isFolder);
  }

  private static boolean isDataFolder(Path folder) {
    return Files.exists(folder.resolve(JOURNAL));
  }

  private static BundleException unreadable(Path file, IOException cause) {
    return new BundleException("cannot read '" + file + "' (.cfyignore can leave it out)", cause);
  }
}
