package dev.orrery.plugins.openstack.compute;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Inherited;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.NotYet;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.ssh.PrivateKeys;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Base64;
import javax.crypto.Cipher;

/** The password that a Windows server posts, encrypted with its key pair. */
final class Passwords {
  static final String PROPERTY = "password";

  private Passwords() {}

  static void fetch(Order order, Resource server) throws InterruptedException {
    if (!order.properties().isOn("use_password")) {
      return;
    }
    KeyPair pair =
        PrivateKeys.read(keyOf(order), Inherited.by(order.call()), "the server's password");
    String posted =
        order
            .cloud()
            .send(Request.of("GET", Route.SERVERS.at(server.id(), "os-server-password")))
            .text(PROPERTY);
    if (posted.isEmpty()) {
      throw NotYet.started(
          "the server %s has not posted its password".formatted(server.id()), order.inputs());
    }
    try {
      Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
      cipher.init(Cipher.DECRYPT_MODE, pair.getPrivate());
      String clear = new String(cipher.doFinal(Base64.getMimeDecoder().decode(posted)), UTF_8);
      order.self().setAll(Json.of(PROPERTY, Sensitives.mark(Value.of(clear))));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new BadInput(
          "the private key does not decrypt the server's password. Check " + KeyFile.PROPERTY);
    }
  }

  private static String keyOf(Order order) {
    return order
        .inputs()
        .text(KeyFile.PROPERTY)
        .or(
            () ->
                order.self().related(Route.KEY_PAIRS).stream()
                    .flatMap(
                        pair ->
                            pair
                                .text(KeyFile.PRIVATE_KEY)
                                .or(() -> pair.properties().text(KeyFile.PROPERTY))
                                .stream())
                    .findFirst())
        .or(
            () ->
                new Settings("", order.call().providerContext())
                    .map("cloudify")
                    .map("cloudify_agent")
                    .text("agent_key_path"))
        .orElseThrow(
            () ->
                new BadInput(
                    "use_password needs a private key: give the input private_key_path, or a relationship to a key pair"));
  }
}
