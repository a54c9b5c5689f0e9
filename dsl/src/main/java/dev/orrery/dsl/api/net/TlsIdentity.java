package dev.orrery.dsl.api.net;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.lang3.ArrayUtils;

/** A private key, with its certificate and that one's issuers. */
public final class TlsIdentity {
  private static final byte[] VERSION_0 = {2, 1, 0};
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 4;

  private final PrivateKey key;
  private final List<X509Certificate> chain;

  private TlsIdentity(PrivateKey key, List<X509Certificate> chain) {
    this.key = key;
    this.chain = chain;
  }

  /** The two may be one file. The chain begins with the certificate that a key fits. */
  public static TlsIdentity of(PemFile certificates, PemFile keys) throws GeneralSecurityException {
    List<X509Certificate> all = certificates.certificates();
    for (PemFile.Block block : keys.keys()) {
      for (X509Certificate each : all) {
        Optional<PrivateKey> key = keyFor(each.getPublicKey(), block);
        if (key.isPresent()) {
          return new TlsIdentity(key.get(), chainOf(each, all));
        }
      }
    }
    throw new KeyException("the key in %s fits no certificate in %s".formatted(keys, certificates));
  }

  /** For an end that shows this identity, and accepts peers that those have certified. */
  public SSLContext context(TlsTrust peers) throws GeneralSecurityException {
    KeyStore store = TlsTrust.emptyStore();
    store.setKeyEntry("own", key, new char[0], chain.toArray(X509Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), peers.managers(), null);
    return context;
  }

  private static List<X509Certificate> chainOf(X509Certificate own, List<X509Certificate> all) {
    List<X509Certificate> chain = new ArrayList<>();
    for (Optional<X509Certificate> next = Optional.of(own); next.isPresent(); ) {
      X509Certificate last = next.get();
      chain.add(last);
      next = all.stream().filter(each -> !chain.contains(each) && issued(each, last)).findFirst();
    }
    return chain;
  }

  /** During a rotation, two authorities may have one name. */
  private static boolean issued(X509Certificate issuer, X509Certificate subject) {
    try {
      subject.verify(issuer.getPublicKey());
      return subject.getIssuerX500Principal().equals(issuer.getSubjectX500Principal());
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static Optional<PrivateKey> keyFor(PublicKey certified, PemFile.Block block) {
    try {
      byte[] pkcs8 =
          block.label().equals("PRIVATE KEY") ? block.bytes() : wrapped(block.bytes(), certified);
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      return fits(key, certified) ? Optional.of(key) : Optional.empty();
    } catch (GeneralSecurityException | IllegalArgumentException ofAnotherKind) {
      return Optional.empty();
    }
  }

  private static boolean fits(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
    if (key instanceof RSAKey own && certified instanceof RSAKey other) {
      return own.getModulus().equals(other.getModulus());
    }
    Signature signature =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : key.getAlgorithm());
    signature.initSign(key);
    signature.update(certified.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update(certified.getEncoded());
    return signature.verify(signed);
  }

  /** PKCS #8 is a PKCS #1 or SEC 1 key behind its algorithm, with which a public key begins too. */
  private static byte[] wrapped(byte[] key, PublicKey certified) {
    byte[] der = certified.getEncoded();
    int start = der[1] < 0 ? 2 + (der[1] & 0x7F) : 2;
    byte[] algorithm = Arrays.copyOfRange(der, start, start + 2 + der[start + 1]);
    return tagged(
        SEQUENCE,
        ArrayUtils.addAll(ArrayUtils.addAll(VERSION_0, algorithm), tagged(OCTET_STRING, key)));
  }

  private static byte[] tagged(int tag, byte[] content) {
    ByteBuffer der = ByteBuffer.allocate(4 + content.length).put((byte) tag);
    if (content.length > 0xFF) {
      der.put((byte) 0x82).put((byte) (content.length >> 8));
    } else if (content.length > 0x7F) {
      der.put((byte) 0x81);
    }
    der.put((byte) content.length).put(content);
    return Arrays.copyOf(der.array(), der.position());
  }
}
