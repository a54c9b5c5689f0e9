package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Answers with the blueprint's files below a folder, and for each whether it is executable. */
record ResourceListing(Invocation invocation) implements CtxObject.Action {
  @Override
  public Value answer(CtxArguments request) throws IOException {
    Path root = invocation.blueprintFolder(invocation.blueprintId());
    Path folder = root.resolve(request.text("folder")).normalize();
    Map<String, Value> found = new TreeMap<>();
    if (folder.startsWith(root) && Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          String name = root.relativize(file).toString();
          // Plugins leave files of their own in the copy.
          if (invocation.resourceFile(name).isPresent()) {
            found.put(name, Value.of(Files.isExecutable(file)));
          }
        }
      }
    }
    return new Value.Dict(found);
  }
}
