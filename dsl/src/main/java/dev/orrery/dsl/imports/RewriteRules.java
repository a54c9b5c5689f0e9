package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.net.WebUrls;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Rules that replace the start of an import. */
public record RewriteRules(Map<String, String> rules) {
  private static final Pattern YAML_FILE = Pattern.compile("\\.ya?ml($|\\?)");

  /** The URL or the local path that the longest fitting rule makes of a location. */
  Optional<String> apply(String location) throws UnresolvedImport {
    boolean isPlugin = location.startsWith("plugin:");
    String bare = isPlugin ? location.replaceFirst("\\s*\\?.*", "") : location;
    Optional<Map.Entry<String, String>> rule =
        rules.entrySet().stream()
            .filter(each -> bare.startsWith(each.getKey()))
            .filter(each -> !isFile(each.getValue()) || bare.equals(each.getKey()))
            .max(Comparator.comparingInt(each -> each.getKey().length()));
    if (rule.isEmpty()) {
      return Optional.empty();
    }
    String to = rule.get().getValue();
    String rest = bare.substring(rule.get().getKey().length());
    if (isPlugin && !isFile(to + rest)) {
      rest += (to + rest).endsWith("/") ? "plugin.yaml" : "/plugin.yaml";
    }
    return Optional.of(WebUrls.isWeb(to) ? to + rest : inFolder(to, rest));
  }

  /** Whether some rule leads to this URL. */
  boolean leadsTo(String url) {
    return rules.values().stream()
        .anyMatch(to -> WebUrls.withoutLogin(url).startsWith(WebUrls.withoutLogin(to)));
  }

  private static boolean isFile(String location) {
    return YAML_FILE.matcher(location).find();
  }

  /** A downloaded file may have written the rest, so it must not lead out of the folder. */
  private static String inFolder(String folder, String rest) throws UnresolvedImport {
    try {
      Path root = Path.of(folder).toAbsolutePath().normalize();
      String path = rest.replaceFirst("[?#].*", "").replace("%20", " ");
      Path file = Path.of(root.toString(), path).normalize();
      if (file.startsWith(root)) {
        return file.toString();
      }
    } catch (InvalidPathException e) {
      throw ImportUrls.invalid(e.getReason());
    }
    throw new UnresolvedImport(
        "forbidden-import",
        "a rewrite rule sends this import to " + folder + ", and it leads out of there",
        "remove the '..'");
  }
}
