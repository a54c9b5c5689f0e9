package dev.orrery.plugins.openstack.compute;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Generation;
import dev.orrery.plugins.openstack.resource.Kind;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.resource.Tracked;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.Optional;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;

/**
 * A key pair. Nova shows a private key only once, so the pair is made here and journaled, and only
 * its public half is sent. That half and the name together are its marker.
 */
public final class KeyPairKind implements Kind {
  private static final String PUBLIC_KEY = "public_key";
  private static final int BITS = 3072;

  /** The first microversion that allows a dot in a name. */
  private static final int FREE_NAMES = 92;

  @Override
  public Route route() {
    return Route.KEY_PAIRS;
  }

  @Override
  public String idOf(Resource pair) {
    return pair.name();
  }

  @Override
  public String marker(Order order, String word) {
    return order.named(route()).required("name");
  }

  @Override
  public Value.Dict request(Order order) throws IOException, InterruptedException {
    Tracked self = order.self();
    Settings fields = order.named(route());
    if (!self.isOurs()) {
      validate(order);
      self.setAll(
          fields
              .text(PUBLIC_KEY)
              .map(key -> Json.of(PUBLIC_KEY, key.strip()))
              .orElseGet(KeyPairKind::generate));
    }
    return fields.values().with(PUBLIC_KEY, self.get(PUBLIC_KEY).orElse(Value.none()));
  }

  /** RSA, since a Windows server's password is encrypted with it. */
  private static Value.Dict generate() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(BITS);
      KeyPair pair = generator.generateKeyPair();
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(pair, "", null, text);
      return Json.of(PUBLIC_KEY, PublicKeyEntry.toString(pair.getPublic()))
          .with(KeyFile.PRIVATE_KEY, Sensitives.mark(Value.of(text.toString(UTF_8))));
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("cannot make an RSA key", e);
    }
  }

  @Override
  public Resource create(Order order, Value.Dict request, String name) throws InterruptedException {
    return order.cloud().upTo(FREE_NAMES).create(route(), request.with("name", Value.of(name)));
  }

  @Override
  public List<Resource> search(Order order, String name) throws InterruptedException {
    Optional<String> key = order.self().text(PUBLIC_KEY).filter(any -> order.self().isOurs());
    return key.isEmpty()
        ? List.of()
        : order
            .cloud()
            .find(route(), name)
            .filter(pair -> pair.text(PUBLIC_KEY).strip().equals(key.get()))
            .stream()
            .toList();
  }

  @Override
  public void finish(Order order, Resource pair) throws IOException {
    Optional<String> key = order.self().text(KeyFile.PRIVATE_KEY);
    Optional<KeyFile> file = KeyFile.of(order.call(), order.self());
    if (key.isPresent() && file.isPresent()) {
      file.get().requireFree();
      file.get().write(key.get());
    }
  }

  @Override
  public void adopt(Order order, Resource pair) {
    Optional<Path> missing =
        KeyFile.of(order.call(), order.self())
            .map(KeyFile::path)
            .filter(path -> !Files.isReadable(path));
    if (missing.isPresent()) {
      throw new BadInput(
          "%s: cannot read %s, which must hold the external key pair's private key"
              .formatted(KeyFile.PROPERTY, missing.get()));
    }
  }

  @Override
  public Value.Dict facts(Order order, Resource pair) {
    Value.Dict facts = Json.of(PUBLIC_KEY, pair.text(PUBLIC_KEY).strip());
    return order
        .properties()
        .get(KeyFile.PRIVATE_KEY)
        .filter(any -> order.self().get(KeyFile.PRIVATE_KEY).isEmpty())
        .map(key -> facts.with(KeyFile.PRIVATE_KEY, Sensitives.mark(key)))
        .orElse(facts);
  }

  @Override
  public List<String> factNames() {
    return List.of(PUBLIC_KEY, KeyFile.PRIVATE_KEY);
  }

  @Override
  public void cleanUp(Order order) throws IOException {
    Optional<KeyFile> file = KeyFile.of(order.call(), order.self());
    if (file.isPresent()) {
      file.get().delete();
    }
  }

  @Override
  public void validate(Order order) throws IOException, InterruptedException {
    Settings fields = order.named(route());
    String name = fields.required("name");
    if (order.cloud().find(route(), name).isPresent()) {
      throw new BadInput(
          "a key pair is named '%s' already. Give another %s, or set use_external_resource"
              .formatted(
                  name,
                  order.generation() == Generation.THIRD ? "resource_config.name" : "resource_id"));
    }
    Optional<KeyFile> file = KeyFile.of(order.call(), order.self());
    if (file.isPresent() && !fields.isOn(PUBLIC_KEY)) {
      file.get().requireFree();
    }
  }
}
