package dev.orrery.plugins.openstack.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.LocalPaths;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Which servers' certificates an account accepts. */
record Trust(boolean insecure, Optional<String> authorities) {
  static Trust of(Account account) {
    return new Trust(
        account
            .get(Account.Key.INSECURE)
            .filter(text -> text.matches("(?i)true|yes|1"))
            .isPresent(),
        account.get(Account.Key.CA_CERT).map(Trust::textOf));
  }

  private static String textOf(String given) {
    try {
      return given.contains("-----BEGIN ")
          ? given
          : new String(Files.readAllBytes(LocalPaths.of(given)), UTF_8);
    } catch (IOException | InvalidPathException e) {
      throw new BadInput(
          "ca_cert: cannot read the file '%s' (%s)".formatted(given, e.getClass().getSimpleName()));
    }
  }

  HttpClient client(Duration timeout) {
    HttpClient.Builder builder =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(timeout);
    if (insecure || authorities.isPresent()) {
      try {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
            null,
            insecure ? new TrustManager[] {new Anyone()} : trusting(authorities.orElseThrow()),
            null);
        builder.sslContext(context);
      } catch (GeneralSecurityException | IOException e) {
        throw new BadInput("ca_cert holds no certificate in PEM format: " + e.getMessage());
      }
    }
    return builder.build();
  }

  private static TrustManager[] trusting(String pem) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (var certificate :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
      store.setCertificateEntry("authority-" + store.size(), certificate);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  /** What {@code insecure} asks for. Being the extended kind, it skips the host's name too. */
  private static final class Anyone extends X509ExtendedTrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
