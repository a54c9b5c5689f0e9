package dev.orrery.engine.cluster;

import dev.orrery.api.Digest;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.DeploymentCommand.RequestPart;
import dev.orrery.engine.store.journal.StoredJson;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.BehaviorInterceptor;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/**
 * Cuts requests into parts that fit a frame of Pekko's, and joins them in front of the deployment.
 * If a part is lost, the request goes unanswered and is sent again.
 */
final class RequestParts extends BehaviorInterceptor<DeploymentCommand, DeploymentCommand> {
  /** In Base64 this fits the default frame of 256 KiB, which an embedder's cluster may have. */
  private static final int LARGEST_PART = 128 * 1024;

  /** One sender's parts come in order, and a repeated request begins anew. */
  private final Map<Digest, ByteArrayOutputStream> incomplete = new HashMap<>();

  RequestParts() {
    super(DeploymentCommand.class);
  }

  /** Any other command is small, and stays as it is. */
  static List<DeploymentCommand> of(DeploymentCommand command) {
    if (!(command instanceof DeploymentCommand.Decide decide)) {
      return List.of(command);
    }
    byte[] json = StoredJson.write(decide.change());
    Digest whole = Digest.of(json);
    String kind = MessageSerializer.manifestOf(decide.change().getClass());
    int count = (json.length - 1) / LARGEST_PART + 1;
    List<DeploymentCommand> parts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int end = Math.min(json.length, (i + 1) * LARGEST_PART);
      byte[] bytes = Arrays.copyOfRange(json, i * LARGEST_PART, end);
      parts.add(new RequestPart(whole, kind, i, count, bytes, decide.replyTo()));
    }
    return parts;
  }

  @Override
  public Behavior<DeploymentCommand> aroundReceive(
      TypedActorContext<DeploymentCommand> context,
      DeploymentCommand command,
      ReceiveTarget<DeploymentCommand> deployment) {
    Optional<DeploymentCommand> whole =
        command instanceof RequestPart part ? join(part) : Optional.of(command);
    return whole.map(each -> deployment.apply(context, each)).orElseGet(Behaviors::same);
  }

  private Optional<DeploymentCommand> join(RequestPart part) {
    ByteArrayOutputStream earlier = incomplete.remove(part.whole());
    ByteArrayOutputStream json = part.index() == 0 ? new ByteArrayOutputStream() : earlier;
    if (json == null || json.size() != part.index() * LARGEST_PART) {
      return Optional.empty();
    }
    json.writeBytes(part.json());
    if (part.index() + 1 < part.count()) {
      incomplete.put(part.whole(), json);
      return Optional.empty();
    }
    return MessageSerializer.named(part.kind(), DeploymentChange.class)
        .map(
            type ->
                new DeploymentCommand.Decide(
                    StoredJson.read(json.toByteArray(), type), part.replyTo()));
  }
}
