package dev.orrery.plugins.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.loader.openssh.kdf.BCryptKdfOptions;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Reads private keys. No message quotes one. */
public final class PrivateKeys {
  private static final Pattern ARMOURED =
      Pattern.compile("(?s)(-----BEGIN [A-Z0-9 ]+-----)(.*)(-----END [A-Z0-9 ]+-----)");

  /** Each takes about 10 ms, and cannot be interrupted. The library's own limit is 255. */
  private static final int MOST_ROUNDS = 10_000;

  static {
    BCryptKdfOptions.setMaxAllowedRounds(
        Math.max(MOST_ROUNDS, BCryptKdfOptions.getMaxAllowedRounds()));
  }

  private PrivateKeys() {}

  /** The key that is given as its text or as its file's path. */
  static String textOf(String given, InheritedEnvironment inherited) {
    if (given.contains("-----BEGIN ")) {
      return tidied(given);
    }
    if (given.strip().contains("\n") || given.length() > 1000) {
      throw new BadInput(
          "the private key is neither a file's path nor text that begins -----BEGIN");
    }
    try {
      return tidied(new String(Files.readAllBytes(inherited.path(given.strip())), UTF_8));
    } catch (IOException | InvalidPathException e) {
      throw new BadInput(
          "cannot read the private key file '%s' (%s)"
              .formatted(given, e.getClass().getSimpleName()));
    }
  }

  /** YAML and shells indent a pasted key, fold its lines or leave {@code \n} in it. */
  private static String tidied(String text) {
    Matcher key = ARMOURED.matcher(text.replace("\\n", "\n"));
    if (!key.find()) {
      return text;
    }
    String body = key.group(2).strip();
    String lines =
        body.contains(":")
            ? body.lines().map(String::strip).collect(joining("\n"))
            : body.replaceAll("\\s+", "\n");
    return String.join("\n", key.group(1), lines, key.group(3), "");
  }

  /** In OpenSSH's format, with no passphrase. */
  public static byte[] unlockedText(KeyPair key) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(key, "", null, text);
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot write the private key for OpenSSH", e);
    }
    return text.toByteArray();
  }

  /** A key with no passphrase, given as its text or as its file's path. */
  public static KeyPair read(String given, InheritedEnvironment inherited, String purpose) {
    return parse(textOf(given, inherited), Optional.empty(), purpose);
  }

  static KeyPair parse(String text, Optional<String> passphrase, String purpose) {
    String problem = "it is no private key in OpenSSH's or a PEM format";
    try {
      Iterable<KeyPair> pairs =
          SecurityUtils.loadKeyPairIdentities(
              null,
              NamedResource.ofName("key"),
              new ByteArrayInputStream(text.getBytes(UTF_8)),
              passphrase.map(FilePasswordProvider::of).orElse(FilePasswordProvider.EMPTY));
      if (pairs != null && pairs.iterator().hasNext()) {
        return pairs.iterator().next();
      }
    } catch (BCryptKdfOptions.BCryptBadRoundsException e) {
      problem =
          "it has %d rounds, and the limit is %d; 'ssh-keygen -p -a 100' changes that"
              .formatted(e.getRounds(), BCryptKdfOptions.getMaxAllowedRounds());
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      problem = "it is damaged, or its passphrase is missing or wrong";
    }
    throw new BadInput("cannot use the private key for %s: %s".formatted(purpose, problem));
  }
}
