package dev.orrery.plugins.ctx;

import java.io.IOException;
import java.util.Optional;

/** Folders on the machine where a script runs. Each exists once it has been asked for. */
public interface MachineFolders {
  /** A new, empty folder for a resource that is downloaded without a target. */
  String forDownload() throws IOException, InterruptedException;

  /** A copy of a blueprint's files. A host has none. */
  default Optional<String> forBlueprint(String id) throws IOException {
    return Optional.empty();
  }

  /** The folder that a deployment's scripts share. */
  String forDeployment() throws IOException, InterruptedException;
}
