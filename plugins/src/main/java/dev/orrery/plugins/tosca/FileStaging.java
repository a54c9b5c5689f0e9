package dev.orrery.plugins.tosca;

import dev.orrery.plugins.process.CapturedOutput;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Puts files in their places on one machine, with no need of more than its shell. */
final class FileStaging {
  private final Workspace workspace;
  private final List<String> commands = new ArrayList<>();
  private int count;

  FileStaging(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Nothing is in place before {@link #finish}. */
  void put(String path, byte[] content, String mode) throws IOException, InterruptedException {
    move(workspace.write("staged-" + count++, content), path, mode);
  }

  private void put(String path, ImplementationRun.InputFile file, String mode)
      throws IOException, InterruptedException {
    move(workspace.copy("staged-" + count++, file.resource().content()), path, mode);
  }

  private void move(String written, String path, String mode) {
    commands.add(
        "to=%s; mkdir -p -- \"$(dirname -- \"$to\")\"; chmod %s %3$s; mv -f -- %3$s \"$to\""
            .formatted(ProcessJob.quote(path), mode, ProcessJob.quote(written)));
  }

  /** The implementation, and each file that has no location of its own. */
  void putBeside(ImplementationRun implementation, String folder)
      throws IOException, InterruptedException {
    for (ImplementationRun.InputFile file : implementation.files()) {
      if (file.location().isEmpty()) {
        put(folder + "/" + file.planned().name(), file, "755");
      }
    }
    put(
        folder + "/" + implementation.script().fileName(),
        Utf8.encode(implementation.script().text()),
        "755");
  }

  void putAtLocations(ImplementationRun implementation) throws IOException, InterruptedException {
    for (ImplementationRun.InputFile file : implementation.files()) {
      if (file.location().isPresent()) {
        put(file.location().get(), file, "644");
      }
    }
  }

  void removeFromLocations(ImplementationRun implementation)
      throws IOException, InterruptedException {
    implementation.files().stream()
        .filter(file -> file.planned().remove())
        .flatMap(file -> file.location().stream())
        .forEach(path -> commands.add("rm -f -- " + ProcessJob.quote(path)));
    finish();
  }

  void finish() throws IOException, InterruptedException {
    if (!commands.isEmpty()) {
      // In a file, since a command line has room for only so many.
      String script =
          workspace.write("staged-" + count++, Utf8.encode(String.join("\n", commands) + "\n"));
      commands.clear();
      CapturedOutput printed = new CapturedOutput();
      if (workspace.run(ProcessJob.of(List.of("/bin/sh", "-e", script)), printed).status() != 0) {
        throw new IOException(
            "cannot put the operation's files in place: " + printed.err().strip());
      }
    }
  }
}
