package dev.orrery.dsl.api.net;

import static dev.orrery.dsl.api.net.TestPems.joined;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.dsl.api.imports.AllowedUrls;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PemFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rsa.crt issuer.crt rsa.key",
        "ec.key root.crt old-root.crt issuer.crt ec.crt ec.crt",
        "issuer.crt ed25519.key rsa.key rsa.crt"
      })
  void aServerShowsItsWholeChainToAClientWithABundle(String blocks) throws Exception {
    Path bundle = Files.writeString(folder.resolve("ca"), joined("old-root.crt root.crt").text());
    NetworkSettings network = NetworkSettings.of(Map.of("SSL_CERT_FILE", bundle.toString()));
    ByteArrayOutputStream body = new ByteArrayOutputStream();

    try (TestSite site =
        new TestSite(TlsIdentity.of(joined(blocks), joined(blocks)).context(TlsTrust.JVM))) {
      site.on("/", "200 OK", "hello");
      new Downloader(network, AllowedUrls.ANY, Duration.ofMinutes(1), false)
          .copy("https://" + site.address(), body, 100);
    }

    assertThat(body.toString(UTF_8)).isEqualTo("hello");
  }

  @Test
  void aFileReadsTheSameAsWindowsSavesIt() throws Exception {
    PemFile clean = joined("ed25519.key ed25519.crt issuer.crt");
    for (Charset charset : List.of(UTF_8, UTF_16LE)) {
      String text = "\uFEFF" + clean.text().replace("\n", "\r\n").replace("subject", "größe");
      PemFile saved = PemFile.read(Files.writeString(folder.resolve("all"), text, charset));

      assertThat(saved.certificates()).hasSize(2).isEqualTo(clean.certificates());
      assertThat(TlsIdentity.of(saved, saved)).isNotNull();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rsa.crt ec.key, the key in all.pem fits no certificate",
    "issuer.crt ec.key, the key in all.pem fits no certificate",
    "ec.crt encrypted.key, the key in all.pem is encrypted",
    "ec.crt encrypted-sec1.key, the key in all.pem is encrypted",
    "ec.crt, all.pem holds no private key",
    "ec.key, all.pem holds no certificate"
  })
  void whatIsWrongIsNamed(String blocks, String message) {
    assertThatThrownBy(() -> TlsIdentity.of(joined(blocks), joined(blocks)))
        .hasMessageContaining(message);
  }

  @Test
  void aBundleIsNotTakenInPart() throws Exception {
    String text = joined("root.crt old-root.crt").text();

    assertThatThrownBy(
            () -> new PemFile("ca", text.substring(0, text.length() - 99)).certificates())
        .hasMessage("a CERTIFICATE in ca is cut short");
    assertThatThrownBy(() -> new PemFile("ca", text.replaceFirst("MII", "AAA")).certificates())
        .hasMessage("certificate 1 in ca is damaged");
  }
}
