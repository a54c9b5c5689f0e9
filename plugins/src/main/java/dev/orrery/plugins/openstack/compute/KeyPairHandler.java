package dev.orrery.plugins.openstack.compute;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceHandler;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import dev.orrery.plugins.ssh.PrivateKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.Optional;
import org.apache.sshd.common.config.keys.PublicKeyEntry;

/**
 * A key pair. Nova shows a private key only once, so the pair is made here and journaled, and only
 * its public half is sent. That half and the name together are its marker.
 */
public final class KeyPairHandler implements ResourceHandler {
  private static final String PUBLIC_KEY = "public_key";
  private static final int BITS = 3072;

  /** The first microversion that allows a dot in a name. */
  private static final int FREE_NAMES = 92;

  @Override
  public ResourceType type() {
    return ResourceType.KEY_PAIRS;
  }

  @Override
  public String idOf(CloudResource pair) {
    return pair.name();
  }

  @Override
  public String marker(ResourceSpec spec, String word) {
    return spec.named(type()).required("name");
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws IOException, InterruptedException {
    ResourceInstance self = spec.self();
    InputMap fields = spec.named(type());
    if (!self.isOurs()) {
      validate(spec);
      self.setAll(
          fields
              .text(PUBLIC_KEY)
              .map(key -> RequestJson.of(PUBLIC_KEY, key.strip()))
              .orElseGet(KeyPairHandler::generate));
    }
    return fields.values().with(PUBLIC_KEY, self.get(PUBLIC_KEY).orElse(Value.none()));
  }

  /** RSA, since a Windows server's password is encrypted with it. */
  private static Value.Dict generate() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(BITS);
      KeyPair pair = generator.generateKeyPair();
      String text = new String(PrivateKeys.unlockedText(pair), UTF_8);
      return RequestJson.of(PUBLIC_KEY, PublicKeyEntry.toString(pair.getPublic()))
          .with(PrivateKeyFile.PRIVATE_KEY, Sensitives.mark(Value.of(text)));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot make an RSA key", e);
    }
  }

  @Override
  public CloudResource create(ResourceSpec spec, Value.Dict request, String name)
      throws InterruptedException {
    return spec.cloud()
        .atMicroversion(FREE_NAMES)
        .create(type(), request.with("name", Value.of(name)));
  }

  @Override
  public List<CloudResource> search(ResourceSpec spec, String name) throws InterruptedException {
    Optional<String> key = spec.self().text(PUBLIC_KEY).filter(any -> spec.self().isOurs());
    return key.isEmpty()
        ? List.of()
        : spec
            .cloud()
            .find(type(), name)
            .filter(pair -> pair.text(PUBLIC_KEY).strip().equals(key.get()))
            .stream()
            .toList();
  }

  @Override
  public void finish(ResourceSpec spec, CloudResource pair) throws IOException {
    Optional<String> key = spec.self().text(PrivateKeyFile.PRIVATE_KEY);
    Optional<PrivateKeyFile> file = PrivateKeyFile.of(spec.call(), spec.self());
    if (key.isPresent() && file.isPresent()) {
      file.get().requireFree();
      file.get().write(key.get());
    }
  }

  @Override
  public void adopt(ResourceSpec spec, CloudResource pair) {
    Optional<Path> missing =
        PrivateKeyFile.of(spec.call(), spec.self())
            .map(PrivateKeyFile::path)
            .filter(path -> !Files.isReadable(path));
    if (missing.isPresent()) {
      throw new BadInput(
          "%s: cannot read %s, which must hold the external key pair's private key"
              .formatted(PrivateKeyFile.PROPERTY, missing.get()));
    }
  }

  @Override
  public Value.Dict facts(ResourceSpec spec, CloudResource pair) {
    Value.Dict facts = RequestJson.of(PUBLIC_KEY, pair.text(PUBLIC_KEY).strip());
    return spec.properties()
        .get(PrivateKeyFile.PRIVATE_KEY)
        .filter(any -> spec.self().get(PrivateKeyFile.PRIVATE_KEY).isEmpty())
        .map(key -> facts.with(PrivateKeyFile.PRIVATE_KEY, Sensitives.mark(key)))
        .orElse(facts);
  }

  @Override
  public List<String> factNames() {
    return List.of(PUBLIC_KEY, PrivateKeyFile.PRIVATE_KEY);
  }

  @Override
  public void cleanUp(ResourceSpec spec) throws IOException {
    Optional<PrivateKeyFile> file = PrivateKeyFile.of(spec.call(), spec.self());
    if (file.isPresent()) {
      file.get().delete();
    }
  }

  @Override
  public void validate(ResourceSpec spec) throws IOException, InterruptedException {
    InputMap fields = spec.named(type());
    String name = fields.required("name");
    if (spec.cloud().find(type(), name).isPresent()) {
      throw new BadInput(
          "a key pair is named '%s' already. Give another %s, or set use_external_resource"
              .formatted(
                  name,
                  spec.generation() == PluginGeneration.THIRD
                      ? "resource_config.name"
                      : "resource_id"));
    }
    Optional<PrivateKeyFile> file = PrivateKeyFile.of(spec.call(), spec.self());
    if (file.isPresent() && !fields.isOn(PUBLIC_KEY)) {
      file.get().requireFree();
    }
  }
}
