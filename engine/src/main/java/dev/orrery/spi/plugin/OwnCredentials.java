package dev.orrery.spi.plugin;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValue;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Orrery's own credentials in an environment, which no process that it starts may inherit. */
public final class OwnCredentials {
  private static final String CREDENTIAL =
      "(?:pass(?:word|wd|phrase)?|secret|token|credentials?|key)";

  private static final Pattern OWN_VARIABLE =
      Pattern.compile(
          "ORRERY_(ADMIN_PASSWORD|PASSWORD|TOKEN|KEY_FILE|JDBC_(URL|USER|PASSWORD))"
              + "|CONFIG_FORCE_(orrery|pekko)_.*");
  private static final Pattern CREDENTIAL_NAME = Pattern.compile("(?i)" + CREDENTIAL + "$");
  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("(?i)://[^/:@\\s]*:(\\S+)@|[?&;]\\w*" + CREDENTIAL + "=([^&;\\s]+)");

  private static final Set<String> JVM_OPTIONS =
      Set.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");
  private static final Pattern OPTION = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++\\s*");
  private static final Pattern OWN_OPTION =
      Pattern.compile("(?i)-D(orrery|pekko)\\.|" + CREDENTIAL + "=|-D[^=]*(password|secret)");

  /** A password that happens to be the user's name is no reason to take these from a script. */
  private static final Set<String> NEVER_SECRET = Set.of("USER", "LOGNAME", "HOME", "PATH", "PWD");

  /** A shorter value may stand inside a credential by chance. */
  private static final int SHORTEST_PART = 8;

  private final List<String> inSettings;

  /** Resolved settings no longer name the variables that they read, so those are found by value. */
  public OwnCredentials(Config settings) {
    inSettings = readFromVariables("", settings.root()).toList();
  }

  private static Stream<String> readFromVariables(String name, ConfigValue setting) {
    if (setting instanceof ConfigObject map) {
      return map.entrySet().stream()
          .flatMap(entry -> readFromVariables(entry.getKey(), entry.getValue()));
    } else if (setting instanceof ConfigList list) {
      return list.stream().flatMap(item -> readFromVariables(name, item));
    } else if (!(setting.unwrapped() instanceof String text)
        || !setting.origin().description().contains("env variable")) {
      return Stream.empty();
    } else {
      return CREDENTIAL_NAME.matcher(name).find() ? Stream.of(text) : passwordsInUrl(text);
    }
  }

  private static Stream<String> passwordsInUrl(String text) {
    return PASSWORD_IN_URL
        .matcher(text)
        .results()
        .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)));
  }

  /** Changes no other variable, so that one which is not UTF-8 keeps its bytes. */
  public void removeFrom(Map<String, String> variables) {
    for (String name : JVM_OPTIONS) {
      variables.computeIfPresent(name, (any, options) -> withoutOwn(options));
    }
    variables.entrySet().removeIf(variable -> isOwn(variable.getKey(), variable.getValue()));
  }

  private boolean isOwn(String name, String value) {
    return OWN_VARIABLE.matcher(name).matches()
        || (name.equals("ORRERY_SERVER") && value.matches("(?s).*[@?].*"))
        || (!NEVER_SECRET.contains(name)
            && !value.isEmpty()
            && inSettings.stream().anyMatch(credential -> reveals(credential, value)));
  }

  private static boolean reveals(String credential, String value) {
    return credential.equals(value)
        || passwordsInUrl(value).anyMatch(credential::equals)
        || (value.length() >= SHORTEST_PART
            && !value.startsWith("/")
            && credential.contains(value));
  }

  private static String withoutOwn(String options) {
    Predicate<String> secret = OWN_OPTION.asPredicate().or(PASSWORD_IN_URL.asPredicate());
    return OPTION.matcher(options).replaceAll(option -> secret.test(option.group()) ? "" : "$0");
  }
}
