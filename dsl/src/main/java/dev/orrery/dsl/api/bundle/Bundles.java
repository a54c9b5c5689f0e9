package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.tosca.load.ArchiveRoot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the blueprint that someone means by a path. */
public final class Bundles {
  private static final String USUAL_MAIN_FILE = "blueprint.yaml";

  private Bundles() {}

  /**
   * Opens a YAML file, a folder, or a zip, tar, tar.gz, tar.bz2 or tar.xz archive. A CSAR is a zip.
   *
   * @param mainFile which file of a folder or an archive to compile; by default {@code
   *     blueprint.yaml}, or else the only YAML file
   * @throws BundleException if there is no such blueprint, or the archive is broken or too large
   */
  public static BlueprintSource open(Path source, Optional<String> mainFile) {
    if (!Files.exists(source)) {
      throw new BundleException("there is no file or folder '" + source + "'");
    }
    if (Files.isDirectory(source)) {
      return BlueprintSource.inPlace(mainFileIn(source, mainFile, source));
    }
    Optional<ArchiveFormat> format = ArchiveFormat.of(source);
    if (format.isPresent()) {
      return unpack(
          UnpackedArchive.from(source, source, format.get()), ArchiveFormat.stem(source), mainFile);
    }
    if (mainFile.filter(name -> !source.endsWith(name)).isPresent()) {
      throw new BundleException(
          "'" + source + "' is not a folder or an archive, so it has no main file to choose");
    }
    return BlueprintSource.inPlace(source);
  }

  /** Opens an archive that came with no name, and is called {@code archive} in messages. */
  public static BlueprintSource openReceived(Path file, String mainFile) {
    Path name = Path.of("archive");
    return unpack(
        UnpackedArchive.from(file, name, ArchiveFormat.ofContent(file)),
        name.toString(),
        Optional.of(mainFile));
  }

  private static BlueprintSource unpack(
      UnpackedArchive unpacked, String name, Optional<String> mainFile) {
    try {
      Path top = unpacked.folder();
      // An archive of path/to/app has each of those folders.
      for (Path inner = topFolder(top, mainFile);
          !inner.equals(top);
          inner = topFolder(top, mainFile)) {
        top = inner;
      }
      return BlueprintSource.unpacked(
          mainFileIn(top, mainFile, unpacked.archive()), name, unpacked);
    } catch (InvalidPathException e) {
      unpacked.close();
      throw new BundleException("the main file has an impossible name");
    } catch (RuntimeException e) {
      unpacked.close();
      throw e;
    }
  }

  /** An archive usually wraps everything in one folder. */
  static Path topFolder(Path root, Optional<String> mainFile) {
    List<Path> entries = visibleEntries(root);
    boolean wrapped = entries.size() == 1 && Files.isDirectory(entries.get(0));
    boolean namedFromRoot = mainFile.filter(name -> Files.exists(root.resolve(name))).isPresent();
    return wrapped && !namedFromRoot ? entries.get(0) : root;
  }

  private static Path mainFileIn(Path folder, Optional<String> named, Path source) {
    // Clients send the usual name when their user has given none.
    Optional<String> chosen =
        named.filter(name -> !name.equals(USUAL_MAIN_FILE) || Files.exists(folder.resolve(name)));
    Optional<String> indexed =
        chosen.isPresent() ? Optional.empty() : CsarIndex.entryIn(folder, source);
    String name = indexed.or(() -> named).orElse(USUAL_MAIN_FILE);
    Path file = folder.resolve(name);
    if (!file.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize())) {
      throw new BundleException("the main file '" + name + "' is outside '" + source + "'");
    }
    if (Files.isRegularFile(file)) {
      return file;
    }
    if (indexed.isPresent()) {
      throw new BundleException(
          "'%s' has no %s, which its %s names".formatted(source, name, ArchiveRoot.INDEX));
    }
    List<String> candidates =
        visibleEntries(folder).stream()
            .filter(Files::isRegularFile)
            .map(entry -> entry.getFileName().toString())
            .filter(entry -> entry.matches("(?is).*\\.ya?ml"))
            .toList();
    List<String> likely =
        candidates.size() == 1
            ? candidates
            : candidates.stream()
                .filter(entry -> !PrivateFiles.isInputsFile(entry, folder.resolve(entry)))
                .toList();
    if (chosen.isEmpty() && likely.size() == 1) {
      return folder.resolve(likely.get(0));
    }
    String others =
        candidates.isEmpty() ? "" : "; name one as the main file: " + String.join(", ", candidates);
    throw new BundleException("'" + source + "' has no " + name + others);
  }

  private static List<Path> visibleEntries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(entry -> !entry.getFileName().toString().startsWith("."))
          .filter(entry -> !entry.endsWith("__MACOSX"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new BundleException("cannot read '" + folder + "'", e);
    }
  }
}
