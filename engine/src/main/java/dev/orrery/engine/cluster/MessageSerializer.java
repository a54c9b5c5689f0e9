package dev.orrery.engine.cluster;

import dev.orrery.api.Digest;
import dev.orrery.engine.deployment.DeploymentCommand.Drive;
import dev.orrery.engine.deployment.DeploymentCommand.RequestPart;
import dev.orrery.engine.deployment.DeploymentReply;
import dev.orrery.engine.runtime.ClusterNotification;
import dev.orrery.engine.store.journal.StoredJson;
import java.io.NotSerializableException;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/**
 * The messages between nodes, under their records' simple names. Only the listed records are ever
 * made.
 */
public final class MessageSerializer extends SerializerWithStringManifest {
  /** It spells ORRM. */
  private static final int ID = 0x4f52524d;

  @SuppressWarnings("ArrayRecordComponent") // It is only written and read.
  private record PartJson(
      Digest whole, String kind, int index, int count, byte[] json, String replyTo) {}

  private record NotificationJson(String node, String kind, String notification) {}

  private record DriveJson(String executionId, String caller, boolean atOnce, String replyTo) {}

  private final ExtendedActorSystem system;

  public MessageSerializer(ExtendedActorSystem system) {
    this.system = system;
  }

  @Override
  public int identifier() {
    return ID;
  }

  @Override
  public String manifest(Object message) {
    return manifestOf(message.getClass());
  }

  static String manifestOf(Class<?> type) {
    return type.getSimpleName();
  }

  @Override
  public byte[] toBinary(Object message) {
    if (message instanceof RequestPart part) {
      String replyTo = resolver().toSerializationFormat(part.replyTo());
      return StoredJson.write(
          new PartJson(
              part.whole(), part.kind(), part.index(), part.count(), part.json(), replyTo));
    }
    if (message instanceof Drive drive) {
      String replyTo = resolver().toSerializationFormat(drive.replyTo());
      return StoredJson.write(
          new DriveJson(drive.executionId(), drive.caller(), drive.atOnce(), replyTo));
    }
    if (message instanceof NotificationEnvelope envelope) {
      ClusterNotification inner = envelope.notification();
      return StoredJson.write(
          new NotificationJson(envelope.node(), manifest(inner), StoredJson.text(inner)));
    }
    return StoredJson.write(message);
  }

  @Override
  public Object fromBinary(byte[] json, String manifest) throws NotSerializableException {
    if (manifest.equals(manifestOf(RequestPart.class))) {
      PartJson part = StoredJson.read(json, PartJson.class);
      return new RequestPart(
          part.whole(),
          part.kind(),
          part.index(),
          part.count(),
          part.json(),
          resolver().resolveActorRef(part.replyTo()));
    }
    if (manifest.equals(manifestOf(Drive.class))) {
      DriveJson drive = StoredJson.read(json, DriveJson.class);
      return new Drive(
          drive.executionId(),
          drive.caller(),
          drive.atOnce(),
          resolver().resolveActorRef(drive.replyTo()));
    }
    if (manifest.equals(manifestOf(NotificationEnvelope.class))) {
      NotificationJson envelope = StoredJson.read(json, NotificationJson.class);
      return new NotificationEnvelope(
          envelope.node(),
          StoredJson.read(
              envelope.notification(), known(envelope.kind(), ClusterNotification.class)));
    }
    return StoredJson.read(json, known(manifest, DeploymentReply.class));
  }

  private static <T> Class<? extends T> known(String name, Class<T> family)
      throws NotSerializableException {
    return named(name, family).orElseThrow(() -> new NotSerializableException(name));
  }

  static <T> Optional<Class<? extends T>> named(String name, Class<T> family) {
    return Stream.of(family.getPermittedSubclasses())
        .filter(each -> manifestOf(each).equals(name))
        .findFirst()
        .map(each -> each.asSubclass(family));
  }

  private ActorRefResolver resolver() {
    return ActorRefResolver.get(Adapter.toTyped(system));
  }
}
