package dev.orrery.engine.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.orrery.engine.folder.FileEntry.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Brings into a copy on disk what others have stored since its index was written. A file that was
 * never saved stays in its place, or is moved aside if the store's has changed too.
 */
final class FolderRestore {
  private static final int OWNER = 0700;

  private final Path folder;
  private final FolderIndex before;
  private final StoredFolder stored;
  private final Path aside;
  private final List<String> movedAside = new ArrayList<>();
  private final Set<Path> parents = new HashSet<>();

  FolderRestore(Path folder, FolderIndex before, StoredFolder stored, Path aside) {
    this.folder = folder;
    this.before = before;
    this.stored = stored;
    this.aside = aside;
  }

  /**
   * Gives the paths of what was moved aside.
   *
   * @param storeIsOlder whether the store has lost what the index says that it has
   */
  List<String> run(Map<String, FileEntry> files, boolean storeIsOlder, PathRelocation relocation)
      throws IOException {
    NavigableSet<String> changed = new TreeSet<>(files.keySet());
    changed.addAll(before.files().keySet());
    changed.removeIf(path -> Objects.equals(files.get(path), before.files().get(path)));

    Map<String, DiskFile> found = DiskFile.allIn(folder);
    NavigableMap<String, Integer> folderModes = new TreeMap<>();
    for (DiskFile file : found.values()) {
      if (file.isFolder() && (file.mode() & OWNER) != OWNER) {
        folderModes.put(file.path(), file.mode());
        setMode(file.location(), file.mode() | OWNER);
      }
    }
    for (String path : changed.descendingSet()) {
      if (found.containsKey(path)) {
        clear(found.get(path), files.get(path), storeIsOlder);
      }
    }
    for (String path : changed) {
      FileEntry file = files.get(path);
      if (file != null && makeParent(path, files)) {
        write(file);
        if (file.kind() == Kind.FOLDER) {
          folderModes.put(path, file.mode());
        }
      }
    }
    relocation.applyIn(folder);
    for (Path parent : parents) {
      DiskFile.sync(parent);
    }
    for (Map.Entry<String, Integer> mode : folderModes.descendingMap().entrySet()) {
      if (Files.isDirectory(folder.resolve(mode.getKey()), NOFOLLOW_LINKS)) {
        setMode(folder.resolve(mode.getKey()), mode.getValue());
      }
    }
    return movedAside;
  }

  /** Makes room for the stored version, unless the file on disk is that version. */
  private void clear(DiskFile file, @Nullable FileEntry wanted, boolean storeIsOlder)
      throws IOException {
    FileEntry saved = before.files().get(file.path());
    FileEntry present =
        before.knows(file) ? requireNonNull(saved) : file.read(stored.cipher()::idOf);
    if (present.hasContentOf(wanted)) {
      return;
    }
    if (!file.isFolder() && (storeIsOlder || !present.hasContentOf(saved))) {
      moveAside(file.path());
      return;
    }
    try {
      Files.delete(file.location());
    } catch (DirectoryNotEmptyException holdsUnsaved) {
      if (wanted != null) {
        moveAside(file.path());
      }
    }
  }

  /**
   * Makes sure that no link leads the path out of the folder.
   *
   * @return false if the store itself no longer has a folder there
   */
  private boolean makeParent(String path, Map<String, FileEntry> files) throws IOException {
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      String parent = path.substring(0, slash);
      Path location = PrivateFolders.inside(folder, parent);
      if (files.containsKey(parent) && files.get(parent).kind() != Kind.FOLDER) {
        return false;
      }
      if (!Files.isDirectory(location, NOFOLLOW_LINKS)) {
        if (Files.exists(location, NOFOLLOW_LINKS)) {
          moveAside(parent);
        }
        Files.createDirectory(location);
      }
    }
    return true;
  }

  private void write(FileEntry file) throws IOException {
    Path location = PrivateFolders.inside(folder, file.path());
    parents.add(requireNonNull(location.getParent()));
    if (file.kind() == Kind.FOLDER) {
      Files.createDirectories(location);
    } else if (file.kind() == Kind.LINK) {
      Files.deleteIfExists(location);
      Files.createSymbolicLink(location, Path.of(file.target()));
    } else {
      PrivateFolders.replace(
          location,
          PrivateFolders.draftOf(folder),
          draft -> {
            try (OutputStream out = Files.newOutputStream(draft)) {
              stored.copy(file, out);
            }
            Files.setLastModifiedTime(draft, FileTime.fromMillis(file.modified()));
            setMode(draft, file.mode());
          });
    }
  }

  private void moveAside(String path) throws IOException {
    Path target = aside.resolve(path);
    PrivateFolders.make(requireNonNull(target.getParent()));
    if (Files.exists(target, NOFOLLOW_LINKS)) {
      // A folder, some of whose files have been moved already.
      target = Path.of(target + ".rest");
    }
    Files.move(folder.resolve(path), target);
    movedAside.add(path);
  }

  private static void setMode(Path path, int mode) throws IOException {
    Files.setAttribute(path, "unix:mode", mode);
  }
}
