package dev.orrery.plugins.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Optional;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.junit.jupiter.api.Test;

class PrivateKeysTest {
  /** Really unlocking such a key takes seconds, so the test only writes the number into one. */
  @Test
  void namesTheLimitOnRoundsInPlaceOfBlamingThePassphrase() throws Exception {
    var encryption = new OpenSSHKeyEncryptionContext();
    encryption.setCipherType("256");
    encryption.setPassword("sesame");
    var text = new ByteArrayOutputStream();
    OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(
        KeyPairGenerator.getInstance("EC").generateKeyPair(), "", encryption, text);
    String[] parts = text.toString(UTF_8).split("-----", -1);
    byte[] key = Base64.getMimeDecoder().decode(parts[2]);
    int roundsAt = 63;
    ByteBuffer.wrap(key).putInt(roundsAt, 10_001);
    parts[2] = "\n" + Base64.getMimeEncoder().encodeToString(key) + "\n";

    assertThatThrownBy(
            () -> PrivateKeys.parse(String.join("-----", parts), Optional.of("sesame"), "a test"))
        .hasMessageContaining("it has 10001 rounds, and the limit is 10000");
  }
}
