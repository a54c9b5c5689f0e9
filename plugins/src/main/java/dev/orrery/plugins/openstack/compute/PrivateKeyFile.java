package dev.orrery.plugins.openstack.compute;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.support.DraftFile;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The file of a private key that Orrery made. A last line says whose it is, so that a copy which an
 * uninstall on another machine left behind can be told from somebody's own key.
 */
public record PrivateKeyFile(Path path, String owner) {
  static final String PROPERTY = "private_key_path";
  static final String PRIVATE_KEY = "private_key";
  private static final List<String> TYPES =
      List.of("cloudify.openstack.nodes.KeyPair", "aria.openstack.nodes.KeyPair");

  static Optional<PrivateKeyFile> of(Invocation call, ResourceInstance pair) {
    String owner =
        "# Made by Orrery for %s #%d of the deployment %s\n"
            .formatted(pair.instance().nodeId(), pair.instance().index(), call.deploymentId());
    return pair.properties()
        .text(PROPERTY)
        .map(
            path ->
                new PrivateKeyFile(
                    InheritedEnvironment.by(call).path(path).toAbsolutePath(), owner));
  }

  /** Writes each of the deployment's key files that this machine lacks. */
  public static void restoreAll(Invocation call) throws IOException {
    for (String type : TYPES) {
      for (InstanceHandle instance : call.instancesOfType(type)) {
        ResourceInstance pair = new ResourceInstance(instance);
        Optional<String> key = pair.text(PRIVATE_KEY).filter(any -> pair.isOurs());
        Optional<PrivateKeyFile> file = key.flatMap(any -> of(call, pair));
        if (file.isPresent() && !file.get().isForeign()) {
          file.get().write(key.orElseThrow());
        }
      }
    }
  }

  private Optional<String> text() throws IOException {
    try {
      return Optional.of(new String(Files.readAllBytes(path), UTF_8));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private boolean isForeign() throws IOException {
    return Files.isDirectory(path) || text().filter(text -> !text.endsWith(owner)).isPresent();
  }

  void requireFree() throws IOException {
    Path folder =
        Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .orElse(path);
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new BadInput("%s: cannot write a file in %s".formatted(PROPERTY, folder));
    } else if (isForeign()) {
      throw new BadInput(
          "%s: %s exists already, and is not overwritten. Choose another path, or set use_external_resource"
              .formatted(PROPERTY, path));
    }
  }

  /** The file gets the mode 0600, and nobody sees half of it. */
  void write(String key) throws IOException {
    if (!text().equals(Optional.of(key + owner))) {
      Files.createDirectories(Objects.requireNonNull(path.getParent()));
      try (DraftFile draft = DraftFile.of(path)) {
        Files.writeString(draft.path(), key + owner);
        draft.publish();
      }
    }
  }

  void delete() throws IOException {
    if (Files.isRegularFile(path) && !isForeign()) {
      Files.deleteIfExists(path);
    }
  }
}
