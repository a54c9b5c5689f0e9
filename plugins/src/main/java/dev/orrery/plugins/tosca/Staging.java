package dev.orrery.plugins.tosca;

import dev.orrery.plugins.process.Job;
import dev.orrery.plugins.process.Printed;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Puts files in their places on one machine, with no need of more than its shell. */
final class Staging {
  private final Workspace workspace;
  private final List<String> commands = new ArrayList<>();
  private int count;

  Staging(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Nothing is in place before {@link #finish}. */
  void put(String path, byte[] content, String mode) throws IOException, InterruptedException {
    move(workspace.write("staged-" + count++, content), path, mode);
  }

  private void put(String path, Implementation.Given file, String mode)
      throws IOException, InterruptedException {
    move(workspace.copy("staged-" + count++, file.resource().content()), path, mode);
  }

  private void move(String written, String path, String mode) {
    commands.add(
        "to=%s; mkdir -p -- \"$(dirname -- \"$to\")\"; chmod %s %3$s; mv -f -- %3$s \"$to\""
            .formatted(Job.quote(path), mode, Job.quote(written)));
  }

  /** The implementation, and each file that has no location of its own. */
  void putBeside(Implementation implementation, String folder)
      throws IOException, InterruptedException {
    for (Implementation.Given file : implementation.files()) {
      if (file.location().isEmpty()) {
        put(folder + "/" + file.name(), file, "755");
      }
    }
    put(
        folder + "/" + implementation.script().fileName(),
        Utf8.encode(implementation.script().text()),
        "755");
  }

  void putAtLocations(Implementation implementation) throws IOException, InterruptedException {
    for (Implementation.Given file : implementation.files()) {
      if (file.location().isPresent()) {
        put(file.location().get(), file, "644");
      }
    }
  }

  void removeFromLocations(Implementation implementation) throws IOException, InterruptedException {
    implementation.files().stream()
        .filter(Implementation.Given::remove)
        .flatMap(file -> file.location().stream())
        .forEach(path -> commands.add("rm -f -- " + Job.quote(path)));
    finish();
  }

  void finish() throws IOException, InterruptedException {
    if (!commands.isEmpty()) {
      // In a file, since a command line has room for only so many.
      String script =
          workspace.write("staged-" + count++, Utf8.encode(String.join("\n", commands) + "\n"));
      commands.clear();
      Printed printed = new Printed();
      if (workspace.run(Job.of(List.of("/bin/sh", "-e", script)), printed).status() != 0) {
        throw new IOException(
            "cannot put the operation's files in place: " + printed.err().strip());
      }
    }
  }
}
