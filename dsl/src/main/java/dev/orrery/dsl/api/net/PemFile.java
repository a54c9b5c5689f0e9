package dev.orrery.dsl.api.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Certificates and keys in any order, with any text between them (RFC 7468).
 *
 * @param name what errors call it
 */
public record PemFile(String name, String text) {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----((?s).*?)(?=-----|\\z)(-----END \\1-----)?");

  /** Reads a file, whose text outside the blocks may be in any encoding. */
  public static PemFile read(Path file) throws GeneralSecurityException {
    try {
      return new PemFile(file.toString(), Files.readString(file, ISO_8859_1));
    } catch (NoSuchFileException e) {
      throw new GeneralSecurityException("there is no file " + file, e);
    } catch (IOException e) {
      throw new GeneralSecurityException(
          "cannot read %s (%s)".formatted(file, e.getClass().getSimpleName()), e);
    }
  }

  /** At least one. A file with no block is taken for a certificate in binary form. */
  public List<X509Certificate> certificates() throws GeneralSecurityException {
    List<X509Certificate> found = new ArrayList<>();
    List<Block> blocks = blocks();
    try {
      for (Block block : blocks) {
        if (block.label().matches("(TRUSTED |X509 )?CERTIFICATE")) {
          found.add(certificateIn(block.bytes()));
        } else if (block.label().equals("PKCS7")) {
          found.addAll(certificatesIn(block.bytes()));
        }
      }
      if (blocks.isEmpty() && text.startsWith("0")) {
        found.addAll(certificatesIn(text.getBytes(ISO_8859_1)));
      }
    } catch (CertificateException | IllegalArgumentException e) {
      throw new CertificateException(
          "certificate %d in %s is damaged".formatted(found.size() + 1, name), e);
    }
    if (found.isEmpty()) {
      throw new CertificateException(name + " holds no certificate in PEM format");
    }
    return found;
  }

  private static X509Certificate certificateIn(byte[] der) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
  }

  private static List<X509Certificate> certificatesIn(byte[] der) throws CertificateException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(new ByteArrayInputStream(der))
        .stream()
        .map(X509Certificate.class::cast)
        .toList();
  }

  /** At least one. */
  List<Block> keys() throws GeneralSecurityException {
    List<Block> keys =
        blocks().stream().filter(each -> each.label().endsWith("PRIVATE KEY")).toList();
    if (keys.isEmpty()) {
      throw new KeyException(name + " holds no private key in PEM format");
    }
    for (Block key : keys) {
      if (key.label().startsWith("ENCRYPTED") || key.content().contains("Proc-Type:")) {
        throw new KeyException(
            "the key in %s is encrypted; 'openssl pkey -in FILE' prints it without its passphrase"
                .formatted(name));
      } else if (!key.label().matches("(RSA |EC )?PRIVATE KEY")) {
        throw new KeyException(
            "%s holds a key of the kind %s, and not PKCS #8, PKCS #1 or SEC 1"
                .formatted(name, key.label()));
      }
    }
    return keys;
  }

  private List<Block> blocks() throws GeneralSecurityException {
    List<Block> blocks = new ArrayList<>();
    // PowerShell saves text as UTF-16.
    for (Matcher block = BLOCK.matcher(text.replace("\0", "")); block.find(); ) {
      if (block.group(3) == null) {
        throw new GeneralSecurityException(
            "a %s in %s is cut short".formatted(block.group(1), name));
      }
      blocks.add(new Block(block.group(1), block.group(2)));
    }
    return blocks;
  }

  /** The text may hold a key. */
  @Override
  public String toString() {
    return name;
  }

  record Block(String label, String content) {
    byte[] bytes() {
      return Base64.getMimeDecoder().decode(content);
    }
  }
}
