package dev.orrery.engine.cluster;

import dev.orrery.engine.Rumour;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.Reply;
import dev.orrery.engine.deployment.Request;
import dev.orrery.engine.journal.StoredJson;
import java.io.NotSerializableException;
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

  private record Decide(String kind, String request, String replyTo) {}

  private record Said(String node, String kind, String rumour) {}

  private record Drive(String executionId, String caller, boolean atOnce, String replyTo) {}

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
    return message.getClass().getSimpleName();
  }

  @Override
  public byte[] toBinary(Object message) {
    if (message instanceof DeploymentCommand.Decide decide) {
      return StoredJson.write(
          new Decide(
              manifest(decide.request()),
              StoredJson.text(decide.request()),
              resolver().toSerializationFormat(decide.replyTo())));
    }
    if (message instanceof DeploymentCommand.Drive drive) {
      return StoredJson.write(
          new Drive(
              drive.executionId(),
              drive.caller(),
              drive.atOnce(),
              resolver().toSerializationFormat(drive.replyTo())));
    }
    if (message instanceof Told told) {
      return StoredJson.write(
          new Said(told.node(), manifest(told.rumour()), StoredJson.text(told.rumour())));
    }
    return StoredJson.write(message);
  }

  @Override
  public Object fromBinary(byte[] json, String manifest) throws NotSerializableException {
    if (manifest.equals("Decide")) {
      Decide decide = StoredJson.read(json, Decide.class);
      Request request =
          (Request) StoredJson.read(decide.request(), named(decide.kind(), Request.class));
      return new DeploymentCommand.Decide(request, resolver().resolveActorRef(decide.replyTo()));
    }
    if (manifest.equals("Drive")) {
      Drive drive = StoredJson.read(json, Drive.class);
      return new DeploymentCommand.Drive(
          drive.executionId(),
          drive.caller(),
          drive.atOnce(),
          resolver().resolveActorRef(drive.replyTo()));
    }
    if (manifest.equals("Told")) {
      Said said = StoredJson.read(json, Said.class);
      return new Told(
          said.node(), (Rumour) StoredJson.read(said.rumour(), named(said.kind(), Rumour.class)));
    }
    return StoredJson.read(json, named(manifest, Reply.class));
  }

  private static Class<?> named(String name, Class<?> family) throws NotSerializableException {
    return Stream.of(family.getPermittedSubclasses())
        .filter(each -> each.getSimpleName().equals(name))
        .findFirst()
        .orElseThrow(() -> new NotSerializableException(name));
  }

  private ActorRefResolver resolver() {
    return ActorRefResolver.get(Adapter.toTyped(system));
  }
}
