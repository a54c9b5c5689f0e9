package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.net.WebUrls;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The URLs in imports, and in what is said about them. */
public final class ImportUrls {
  /** What may be a credential: all before the host, and the query. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(https?://)(?:([^\\s'\"]*|[^/:]*:[^/]*)@)?([^\\s?'\"]*\\??)([^\\s'\"]*)");

  private ImportUrls() {}

  /** A URL or a relative reference, in which people may have left spaces. */
  public static URI parse(String location) throws UnresolvedImport {
    try {
      return WebUrls.parse(location);
    } catch (URISyntaxException e) {
      throw invalid(e.getReason());
    }
  }

  static UnresolvedImport invalid(String reason) {
    return new UnresolvedImport(
        "invalid-import",
        "this import leads to no valid URL: " + reason,
        "percent-encode its special characters");
  }

  /** A diagnostic with stars for the credentials of any URL that it quotes. Columns stay. */
  public static Diagnostic masked(Diagnostic diagnostic) {
    return new Diagnostic(
        diagnostic.name(),
        diagnostic.severity(),
        diagnostic.code(),
        masked(diagnostic.message()),
        diagnostic.span().map(ImportUrls::masked),
        diagnostic.hint().map(ImportUrls::masked));
  }

  private static Span masked(Span at) {
    return new Span(at.file(), at.line(), at.column(), at.length(), masked(at.sourceLine()));
  }

  private static String masked(String text) {
    return SECRET.matcher(text).replaceAll(url -> Matcher.quoteReplacement(masked(url)));
  }

  private static String masked(MatchResult url) {
    String login = url.group(2) == null ? "" : stars(url.group(2)) + "@";
    return url.group(1) + login + url.group(3) + stars(url.group(4));
  }

  private static String stars(String secret) {
    return "*".repeat(secret.codePointCount(0, secret.length()));
  }
}
