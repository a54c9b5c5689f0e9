package dev.orrery.engine.plugin;

import dev.orrery.spi.plugin.Keepsakes;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import java.util.Optional;

/** Those of one life of one instance. The next life takes over their rows. */
public record StoredKeepsakes(
    Register<Kept> register, String deploymentId, String instanceId, int life)
    implements Keepsakes {
  public record Kept(String deploymentId, String id, int life, String text) {}

  public static Keepsakes of(
      Documents documents, String deploymentId, String instanceId, int life) {
    var register =
        new Register<>(
            documents, "keepsake", Kept.class, Kept::id, kept -> Optional.of(kept.deploymentId()));
    return new StoredKeepsakes(register, deploymentId, instanceId, life);
  }

  @Override
  public Optional<String> get(String name) {
    return register.get(idOf(name)).filter(kept -> kept.life() == life).map(Kept::text);
  }

  @Override
  public String keep(String name, String text) {
    Kept fresh = new Kept(deploymentId, idOf(name), life, text);
    return get(name)
        .orElseGet(
            () ->
                register.add(fresh)
                    ? text
                    : register
                        .change(fresh.id(), was -> was.life() == life ? was : fresh)
                        .map(Kept::text)
                        .orElse(text));
  }

  private String idOf(String name) {
    return String.join("/", deploymentId, instanceId, name);
  }
}
