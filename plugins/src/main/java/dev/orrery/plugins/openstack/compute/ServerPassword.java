package dev.orrery.plugins.openstack.compute;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import dev.orrery.plugins.ssh.PrivateKeys;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;

/** The password that a Windows server posts, encrypted with its key pair. */
final class ServerPassword {
  static final String PROPERTY = "password";

  private ServerPassword() {}

  static void fetch(ResourceSpec spec, CloudResource server) throws InterruptedException {
    if (!spec.properties().isOn("use_password")) {
      return;
    }
    KeyPair pair =
        PrivateKeys.read(
            keyOf(spec), InheritedEnvironment.by(spec.call()), "the server's password");
    String posted =
        spec.cloud().get(ResourceType.SERVERS.at(server.id(), "os-server-password")).text(PROPERTY);
    if (posted.isEmpty()) {
      throw NotReady.started(
          "the server %s has not posted its password".formatted(server.id()), spec.inputs());
    }
    try {
      Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
      cipher.init(Cipher.DECRYPT_MODE, pair.getPrivate());
      String clear = new String(cipher.doFinal(Base64.getMimeDecoder().decode(posted)), UTF_8);
      spec.self().set(PROPERTY, Sensitives.mark(Value.of(clear)));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new BadInput(
          "the private key does not decrypt the server's password. Check "
              + PrivateKeyFile.PROPERTY);
    }
  }

  private static String keyOf(ResourceSpec spec) {
    Optional<String> key = spec.inputs().text(PrivateKeyFile.PROPERTY);
    for (ResourceInstance pair : spec.self().related(ResourceType.KEY_PAIRS)) {
      key = key.or(() -> pair.text(PrivateKeyFile.PRIVATE_KEY));
      key = key.or(() -> pair.properties().text(PrivateKeyFile.PROPERTY));
    }
    var provider = new InputMap("", spec.call().providerContext());
    String missing =
        "use_password needs a private key: give the input private_key_path, or a relationship to a key pair";
    return key.or(() -> provider.map("cloudify").map("cloudify_agent").text("agent_key_path"))
        .orElseThrow(() -> new BadInput(missing));
  }
}
