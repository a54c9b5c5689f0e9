package dev.orrery.dsl.api.net;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.hc.core5.ssl.SSLContexts;

/** Whose certificates are accepted. */
public final class TlsTrust {
  /** Those of the authorities that the JVM knows. */
  public static final TlsTrust JVM = new TlsTrust(List.of());

  /** Anyone's, whatever name they bear. */
  public static final TlsTrust ANYONE = new TlsTrust(List.of());

  private final List<X509Certificate> authorities;

  private TlsTrust(List<X509Certificate> authorities) {
    this.authorities = authorities;
  }

  /** Those of every authority in this file, and no others. */
  public static TlsTrust of(PemFile bundle) throws GeneralSecurityException {
    return new TlsTrust(bundle.certificates());
  }

  TlsTrust and(TlsTrust more) throws GeneralSecurityException {
    return new TlsTrust(Stream.concat(all(), more.all()).toList());
  }

  private Stream<X509Certificate> all() throws GeneralSecurityException {
    return Stream.of(((X509TrustManager) managers()[0]).getAcceptedIssuers());
  }

  /** For a client that shows no certificate. */
  public SSLContext context() throws GeneralSecurityException {
    if (this == JVM) {
      return SSLContext.getDefault();
    } else if (this == ANYONE) {
      return SSLContexts.custom().loadTrustMaterial((chain, type) -> true).build();
    }
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers(), null);
    return context;
  }

  TrustManager[] managers() throws GeneralSecurityException {
    KeyStore store = emptyStore();
    for (X509Certificate each : authorities) {
      store.setCertificateEntry("authority-" + store.size(), each);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(authorities.isEmpty() ? null : store);
    return factory.getTrustManagers();
  }

  static KeyStore emptyStore() throws GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    try {
      store.load(null, null);
    } catch (IOException e) {
      throw new KeyStoreException(e);
    }
    return store;
  }
}
