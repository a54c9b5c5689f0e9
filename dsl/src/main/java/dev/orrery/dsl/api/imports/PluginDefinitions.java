package dev.orrery.dsl.api.imports;

import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the files that hold a plugin's types: {@code plugin.yaml}, and one such as {@code
 * plugin_1_5.yaml} for each version of the language that it has more to offer.
 */
public final class PluginDefinitions {
  private static final Pattern NAME = Pattern.compile("plugin(_\\d_\\d)?\\.yaml");
  private static final Pattern FOR_VERSION = Pattern.compile(".*_(\\d_\\d)\\.ya?ml");

  private PluginDefinitions() {}

  /** Whether a plugin's file at this path is one of them. */
  public static boolean includes(String path) {
    return NAME.matcher(path).matches();
  }

  /** The name under which a plugin holds a definition that its maker has named so. */
  public static String nameFor(String fileName) {
    Matcher versioned = FOR_VERSION.matcher(fileName);
    return versioned.matches() ? nameIn(versioned.group(1)) : InstalledPlugin.DEFINITION;
  }

  /**
   * The newest definition among these paths that is not newer than a blueprint, or else {@code
   * plugin.yaml}.
   *
   * @param dslVersion such as {@code 1_4}
   */
  public static String choose(Collection<String> paths, String dslVersion) {
    return paths.stream()
        .filter(path -> includes(path) && path.compareTo(nameIn(dslVersion)) <= 0)
        .max(String::compareTo)
        .orElse(InstalledPlugin.DEFINITION);
  }

  private static String nameIn(String dslVersion) {
    return "plugin_" + dslVersion + ".yaml";
  }
}
