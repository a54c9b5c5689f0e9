package dev.orrery.app.http;

import dev.orrery.api.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TLS from PEM files. */
public final class Tls {
  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

  private Tls() {}

  static SSLContext forServer(Path chainFile, Path keyFile) {
    try {
      List<Certificate> chain = certificatesIn(chainFile);
      KeyStore store = emptyStore();
      store.setKeyEntry(
          "server",
          keyIn(keyFile, chain.get(0).getPublicKey()),
          new char[0],
          chain.toArray(Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw unusable(chainFile + " and " + keyFile, e);
    }
  }

  /** For a client, which then trusts these certificates and no others. */
  public static SSLContext trusting(Path file) {
    try {
      KeyStore store = emptyStore();
      for (Certificate each : certificatesIn(file)) {
        store.setCertificateEntry("trusted-" + store.size(), each);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw unusable(file.toString(), e);
    }
  }

  private static List<Certificate> certificatesIn(Path file)
      throws IOException, CertificateException {
    try (InputStream pem = Files.newInputStream(file)) {
      List<Certificate> all =
          List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      if (all.isEmpty()) {
        throw new CertificateException("there is no certificate");
      }
      return all;
    }
  }

  private static PrivateKey keyIn(Path file, PublicKey certified)
      throws IOException, GeneralSecurityException {
    Matcher pem = KEY.matcher(Files.readString(file));
    if (!pem.find()) {
      throw new KeyException(
          "the key must be PKCS #8 with no passphrase, as 'openssl pkey -in FILE' prints it");
    }
    PrivateKey key =
        KeyFactory.getInstance(certified.getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    if (!signature.verify(signed)) {
      throw new KeyException("the key is not the certificate's");
    }
    return key;
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    return store;
  }

  private static Refusal unusable(String files, Exception cause) {
    String why =
        cause instanceof NoSuchFileException
            ? "there is no file " + cause.getMessage()
            : cause.getMessage();
    return new Refusal(
        Refusal.Reason.INVALID, "cannot use %s for TLS: %s".formatted(files, why), cause);
  }
}
