package dev.orrery.dsl.api.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Recognises credentials by their names and by their shapes. */
public final class CredentialPatterns {
  /** Nearly every name lacks all of these, and so costs little. */
  private static final List<String> STEMS =
      List.of(
          "pass", "pw", "secret", "token", "key", "cred", "auth", "kube", "salt", "pin", "cookie",
          "bearer", "psk");

  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})");

  private static final String KINDS_OF_KEY =
      "private|priv|secret|api|access|ssh|rsa|dsa|tls|ssl|gpg|pgp|hmac|jwt|aes|fernet|encryption"
          + "|encrypt|decryption|crypt|crypto|cipher|signing|master|license|licence|activation|auth"
          + "|account|storage|shared|client|server|ca|deploy|app|application|session|admin|service"
          + "|consumer|subscription|unseal|recovery|gossip|webhook|security|agent|vault|sas|aws";

  /** The words of a name, in lower case and each followed by an underscore, hold one of these. */
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(pass_?(word|wd|phrase|code)|secret|token|credential|pwd?|kube_?config)s?(hash|value)?_"
              + "|(private|secret|api|access)_?keys?_"
              + "|(?<![a-z])(("
              + KINDS_OF_KEY
              + ")_?keys?|key_(content|data|material|pem)s?|creds?|psk)_"
              + "|(?<!by|com|sur|tres|over|under|multi)pass_$"
              + "|^pass_(?!through|thru|rate|count)"
              + "|(?<![a-z])((basic|http|proxy|registry)_auth|authorization|bearer|salt|pin|(erlang|session)_cookie)_$");

  /** Such a name says something about a credential, and does not hold one. */
  private static final Pattern ABOUT_A_CREDENTIAL =
      Pattern.compile(
          "^(use|is|has|enable|disable|allow|require|skip|generate|num|max|min)_|^image_pull_"
              + "|(?<![a-z])(pub|public|authorized)_(ssh_|rsa_)?keys?_((content|data|material|pem)s?_)?$"
              + "|_(name|path|file|filename|dir|directory|folder|location|url|uri|endpoint|host|port"
              + "|arn|ref|(?<!secret_|access_key_)id|type|kind|format|algorithm|method|mode|version|label"
              + "|length|len|size|bit|count|limit|ttl|timeout|lifetime|duration|interval|age|day|second"
              + "|expiry|expire|expiration|at|validity|unit|policy|pattern|prompt|field|prefix|scope"
              + "|required|enabled|exist|authentication|backend|provider|store|namespace|issuer"
              + "|user|username|owner|pair|fingerprint|pub|public|checking|description)s?_$");

  /** A first line, and what follows it up to the last line or the end of the text. */
  private static final Pattern PRIVATE_KEY =
      Pattern.compile(
          "(?s)(?:BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \\d+)"
              + "(.*?)(?:-{4,5} ?END |Private-MAC:|\\z)");

  /** The password may hold an {@code @} or a slash. A port is not the start of one. */
  private static final Pattern LOGIN =
      Pattern.compile(
          "(?:://[^\\s:/?#\\[\"]{0,256}:(?!\\d{1,5}[/?#,])|jdbc:oracle:\\w+:\\w+/)"
              + "([^\\s@\"]{0,512}+(?:@[^\\s@/\"]{0,512}+(?=@)){0,8})@");

  /** A parameter of a URL, or a setting of a connection string. */
  private static final Pattern SETTING =
      Pattern.compile("(?:[?&;]|^(?=\\w+=[^\\s;]*;))([\\w.-]{1,64})=([^\\s&;\"]+)");

  /** An entry of a map, as JSON or Python writes it. */
  private static final Pattern ENTRY =
      Pattern.compile("[\"']([\\w.-]{1,64})[\"'] ?: ?[bu]?([\"'])(.{0,4096}?)(?<!\\\\)\\2");

  private static final Pattern HTTP_HEADER =
      Pattern.compile(
          "(?i)\\b(authorization|x-[a-z-]{1,64}): (?:(?:basic|bearer|token) )?+([^\\s'\"]+)");

  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "\\*+|'?\\$(\\{.*|\\(.*|[A-Z_]+'?)|\\{.*}|\\{\\{|<.*>|%(\\(\\w+\\))?s|true|false");

  /** The part of a text from {@code start} to before {@code end}. */
  public record Part(int start, int end) {}

  private CredentialPatterns() {}

  /** Whether the name is that of a credential, as {@code dbPass} is and {@code key_name} is not. */
  public static boolean isName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (STEMS.stream().noneMatch(lower::contains)) {
      return false;
    }
    String words =
        BETWEEN_WORDS
            .splitAsStream(name)
            .filter(word -> !word.isEmpty())
            .map(word -> word.toLowerCase(Locale.ROOT) + "_")
            .collect(Collectors.joining());
    return CREDENTIAL.matcher(words).find() && !ABOUT_A_CREDENTIAL.matcher(words).find();
  }

  /**
   * Where a text holds the body of a private key, the password of a URL or a connection string, or
   * a credential in a printed map or HTTP header. The body is empty in a text that ends with a
   * key's first line.
   */
  public static List<Part> partsOf(String text) {
    List<Part> parts = new ArrayList<>(privateKeysIn(text));
    if (text.indexOf('@') >= 0) {
      LOGIN.matcher(text).results().forEach(found -> addPassword(found, 1, parts));
    }
    if (text.indexOf('=') >= 0) {
      SETTING
          .matcher(text)
          .results()
          .filter(found -> isName(found.group(1)) || found.group(1).equals("sig"))
          .forEach(found -> addPassword(found, 2, parts));
    }
    if (text.contains("\":") || text.contains("':")) {
      ENTRY
          .matcher(text)
          .results()
          .filter(found -> isName(found.group(1)))
          .forEach(found -> addPassword(found, 3, parts));
    }
    if (Stream.of("uthorization: ", "X-", "x-").anyMatch(text::contains)) {
      HTTP_HEADER
          .matcher(text)
          .results()
          .filter(found -> isName(found.group(1)))
          .forEach(found -> addPassword(found, 2, parts));
    }
    return parts;
  }

  /** The bodies of private keys alone. One that is not closed reaches to the end of the text. */
  public static List<Part> privateKeysIn(String text) {
    return text.contains("PRIVATE KEY") || text.contains("Private-Lines")
        ? PRIVATE_KEY
            .matcher(text)
            .results()
            .map(key -> new Part(key.start(1), key.end(1)))
            .toList()
        : List.of();
  }

  private static void addPassword(MatchResult found, int group, List<Part> parts) {
    if (!found.group(group).isEmpty() && !PLACEHOLDER.matcher(found.group(group)).matches()) {
      parts.add(new Part(found.start(group), found.end(group)));
    }
  }
}
