package dev.orrery.engine.store.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.spi.storage.History;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * Names streams. Every stream of a deployment begins with one key of fixed length, so that its
 * whole history is one range of the journal.
 */
public final class StreamNames {
  private StreamNames() {}

  /** The deployment's own stream, which is also the key. */
  public static String ofDeployment(String deploymentId) {
    return Digest.of(deploymentId.getBytes(UTF_8)).hex().substring(0, History.KEY_LENGTH);
  }

  public static String ofInstance(String deploymentId, String instanceId) {
    return ofDeployment(deploymentId) + "/" + instanceId;
  }

  /** The instance whose stream this is; none for a deployment's own. */
  public static Optional<String> instanceOf(String stream) {
    return stream.length() > History.KEY_LENGTH
        ? Optional.of(stream.substring(History.KEY_LENGTH + 1))
        : Optional.empty();
  }

  /** The key that a stream's name begins with. */
  public static String keyOf(String stream) {
    return StringUtils.left(stream, History.KEY_LENGTH);
  }
}
