package dev.orrery.engine.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;

/**
 * The folder that release 0.1.0 gave to every deployment of one id, in whichever store. It stays in
 * its place, since scripts may have stored its path, and belongs to the first that claims it.
 */
record FormerWorkFolder(Path path) {
  private static final String CLAIM = ".owner";

  static FormerWorkFolder of(Path state, String deploymentId) {
    return new FormerWorkFolder(state.resolve("work").resolve(nameOf(deploymentId)));
  }

  static String nameOf(String deploymentId) {
    return URLEncoder.encode(deploymentId, UTF_8).replace(".", "%2E");
  }

  /** A deployment is known here by the path of the folder that it would otherwise have. */
  boolean claimFor(Path own) throws IOException {
    Path claim = Path.of(path + CLAIM);
    try {
      // A link gets its name and its content in one step.
      Files.createSymbolicLink(claim, own);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return Files.readSymbolicLink(claim).equals(own);
    }
  }

  static void removeClaimedFor(Predicate<Path> owners, Path state) throws IOException {
    Path all = state.resolve("work");
    if (!Files.isDirectory(all)) {
      return;
    }
    try (DirectoryStream<Path> claims = Files.newDirectoryStream(all, "*" + CLAIM)) {
      for (Path claim : claims) {
        if (Files.isSymbolicLink(claim) && owners.test(Files.readSymbolicLink(claim))) {
          PrivateFolders.delete(Path.of(claim.toString().replaceFirst("\\.\\w+$", "")));
          Files.deleteIfExists(claim);
        }
      }
    }
  }
}
