package dev.orrery.engine.cluster;

import com.typesafe.config.Config;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.net.PemFile;
import dev.orrery.dsl.api.net.TlsIdentity;
import dev.orrery.dsl.api.net.TlsTrust;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.remote.artery.tcp.SSLEngineProvider;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Mutual TLS between nodes. Pekko's own reads only the first block of each PEM file. The files are
 * read for each connection, so that a renewed certificate needs no restart.
 */
public final class ClusterTls implements SSLEngineProvider {
  /** Where the files' paths stand in Pekko's settings. */
  static final String FILES = "remote.artery.ssl.orrery";

  private static final Integer DNS_NAME = 2;

  private final Config files;

  /** Pekko calls it. */
  public ClusterTls(ActorSystem system) {
    files = system.settings().config().getConfig("pekko." + FILES);
  }

  static SSLContext contextOf(Config files) {
    try {
      return TlsIdentity.of(read(files, "certificate"), read(files, "key"))
          .context(TlsTrust.of(read(files, "authority")));
    } catch (GeneralSecurityException e) {
      throw Refusal.invalid("cannot use orrery.cluster.tls: " + e.getMessage());
    }
  }

  private static PemFile read(Config files, String name) throws GeneralSecurityException {
    return PemFile.read(Path.of(files.getString(name)));
  }

  @Override
  public SSLEngine createServerSSLEngine(String host, int port) {
    SSLEngine engine = contextOf(files).createSSLEngine(host, port);
    engine.setUseClientMode(false);
    engine.setNeedClientAuth(true);
    return engine;
  }

  @Override
  public SSLEngine createClientSSLEngine(String host, int port) {
    SSLEngine engine = contextOf(files).createSSLEngine(host, port);
    engine.setUseClientMode(true);
    return engine;
  }

  @Override
  public Option<Throwable> verifyClientSession(String host, SSLSession session) {
    return verifyServerSession(host, session);
  }

  /** An authority may certify more than this cluster, so the two ends must share a name. */
  @Override
  public Option<Throwable> verifyServerSession(String host, SSLSession session) {
    try {
      Set<Object> own = namesIn(session.getLocalCertificates());
      Set<Object> peer = namesIn(session.getPeerCertificates());
      if (Collections.disjoint(own, peer)) {
        throw new SSLPeerUnverifiedException(
            "the certificate for %s shares no name with this node's, %s".formatted(peer, own));
      }
      return Option.empty();
    } catch (SSLPeerUnverifiedException | GeneralSecurityException | InvalidNameException e) {
      return Option.apply(e);
    }
  }

  /** A client shows none if the server knows none of its issuers. */
  private static Set<Object> namesIn(Certificate @Nullable [] chain)
      throws GeneralSecurityException, InvalidNameException {
    Set<Object> names = new HashSet<>();
    if (chain != null && chain[0] instanceof X509Certificate certificate) {
      new LdapName(certificate.getSubjectX500Principal().getName())
          .getRdns().stream()
              .filter(part -> part.getType().equalsIgnoreCase("CN"))
              .forEach(part -> names.add(part.getValue()));
      Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.<List<?>>of())
          .stream()
          .filter(name -> name.get(0).equals(DNS_NAME))
          .forEach(name -> names.add(name.get(1)));
    }
    return names;
  }
}
