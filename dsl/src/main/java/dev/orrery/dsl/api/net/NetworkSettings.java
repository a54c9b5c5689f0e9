package dev.orrery.dsl.api.net;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.io.File;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Which proxies lead out, and which authorities are trusted there.
 *
 * @param variables an environment, of which those for proxies and CA bundles are kept
 * @param folder where a relative path in a variable counts from
 * @param caFile authorities to trust as well as those of the variables, or else of the JVM
 */
public record NetworkSettings(Map<String, String> variables, Path folder, Optional<Path> caFile) {
  private static final Pattern PROXY = Pattern.compile("(?i)(https?|all|no)_proxy");
  private static final List<String> BUNDLES =
      List.of("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE");

  /** No proxy, not even one of the JVM's. */
  public static final NetworkSettings DIRECT = of(Map.of("no_proxy", "*"));

  public NetworkSettings {
    variables =
        variables.entrySet().stream()
            .filter(
                each -> PROXY.matcher(each.getKey()).matches() || BUNDLES.contains(each.getKey()))
            .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** As this environment says. */
  public static NetworkSettings of(Map<String, String> variables) {
    return new NetworkSettings(variables, Path.of(""), Optional.empty());
  }

  TlsTrust trust() throws GeneralSecurityException {
    TlsTrust usual = usualTrust();
    return caFile.isPresent() ? usual.and(TlsTrust.of(PemFile.read(caFile.get()))) : usual;
  }

  private TlsTrust usualTrust() throws GeneralSecurityException {
    for (String variable : BUNDLES) {
      String path = variables.getOrDefault(variable, "");
      if (!path.isEmpty()) {
        try {
          return TlsTrust.of(bundleAt(folder.resolve(path)));
        } catch (GeneralSecurityException e) {
          throw new GeneralSecurityException(variable + ": " + e.getMessage(), e);
        }
      }
    }
    return TlsTrust.JVM;
  }

  /** Python's requests also takes a folder, such as {@code /etc/ssl/certs}. */
  private static PemFile bundleAt(Path path) throws GeneralSecurityException {
    File[] files = path.toFile().listFiles(file -> file.isFile() && file.canRead());
    if (files == null) {
      return PemFile.read(path);
    }
    StringBuilder all = new StringBuilder();
    for (File file : files) {
      all.append(PemFile.read(file.toPath()).text());
    }
    return new PemFile(path.toString(), all.toString());
  }

  /** A proxy's URL may hold a password. */
  @Override
  public String toString() {
    return "the network as " + variables.keySet() + " describe it";
  }
}
