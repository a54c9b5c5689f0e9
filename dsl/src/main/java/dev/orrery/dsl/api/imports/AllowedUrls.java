package dev.orrery.dsl.api.imports;

import dev.orrery.dsl.api.net.WebUrls;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where a blueprint may have something downloaded from.
 *
 * @param prefixes absent if it may be anywhere
 */
public record AllowedUrls(Optional<List<URI>> prefixes) {
  public static final AllowedUrls ANY = new AllowedUrls(Optional.empty());

  /** What to tell someone whose URL is not allowed. */
  public static final String ADVICE = "the setting orrery.imports.allowed-urls does not list it";

  /** A server may take any of these for a step out of the prefix's folder. */
  private static final Pattern STEP_UP = Pattern.compile("(^|[/\\\\])\\.\\.([/\\\\;]|$)");

  public boolean allows(URI url) {
    return prefixes.map(all -> all.stream().anyMatch(each -> isUnder(each, url))).orElse(true);
  }

  /** The servers are compared whole, so that example.org is no prefix of example.org.test. */
  private static boolean isUnder(URI prefix, URI url) {
    String path = Objects.toString(url.getPath(), "");
    return WebUrls.originOf(prefix).equals(WebUrls.originOf(url))
        && path.startsWith(prefix.getPath())
        && !STEP_UP.matcher(path).find();
  }
}
