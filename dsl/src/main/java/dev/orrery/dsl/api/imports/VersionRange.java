package dev.orrery.dsl.api.imports;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A range as pip writes it, such as {@code >=2.0,<3}. A bare version means exactly that one. */
public record VersionRange(List<Clause> clauses) {
  public static final VersionRange ANY = new VersionRange(List.of());

  private static final Pattern OPERATOR = Pattern.compile("^(===?|!=|~=|<=?|>=?)?");

  /**
   * One comparison.
   *
   * @param isPrefix whether {@code .*} follows the bound
   */
  public record Clause(String operator, String bound, boolean isPrefix) {
    static Clause parse(String written) {
      String rest = OPERATOR.matcher(written).replaceFirst("");
      return new Clause(
          written.substring(0, written.length() - rest.length()),
          rest.strip().replaceFirst("\\.\\*$", ""),
          rest.endsWith(".*"));
    }

    public Clause withBound(String other) {
      return new Clause(operator, other, isPrefix);
    }

    boolean allows(String version) {
      int order =
          isPrefix && begins(version, bound) ? 0 : PluginVersions.ORDER.compare(version, bound);
      return switch (operator) {
        case "<" -> order < 0;
        case "<=" -> order <= 0;
        case ">" -> order > 0;
        case ">=" -> order >= 0;
        case "!=" -> order != 0;
        case "~=" -> order >= 0 && begins(version, bound.replaceFirst("\\.[^.]*$", ""));
        default -> order == 0;
      };
    }

    private static boolean begins(String version, String parts) {
      return (version + ".0.").startsWith(parts + ".");
    }
  }

  /** Any text is a bound, since an installed plugin's version may be any text. */
  public static VersionRange parse(String written) {
    return new VersionRange(
        Stream.of(written.split(",", -1))
            .map(String::strip)
            .filter(clause -> !clause.isEmpty())
            .map(Clause::parse)
            .toList());
  }

  public boolean allows(String version) {
    return clauses.stream().allMatch(clause -> clause.allows(version));
  }
}
