package dev.orrery.dsl.library;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A range as pip writes it, such as {@code >=2.0,<3}. A bare version means exactly that one. */
record VersionRange(List<Clause> clauses) {
  static final VersionRange ANY = new VersionRange(List.of());

  private static final Pattern CLAUSE =
      Pattern.compile("(===?|!=|~=|<=?|>=?)?\\s*(\\d[\\w.]*?)(\\.\\*)?");

  /** The releases from one to another, both included, or else all but these. */
  record Clause(int from, int to, boolean inside) {
    boolean allows(int release) {
      return inside == (release >= from && release <= to);
    }
  }

  /** Empty if the text is no range. */
  static Optional<VersionRange> parse(String written) {
    List<Clause> clauses = new ArrayList<>();
    for (String part : written.split(",", -1)) {
      Matcher clause = CLAUSE.matcher(part.strip());
      Optional<Integer> release =
          clause.matches() ? Release.parse(clause.group(2)) : Optional.empty();
      if (release.isEmpty()) {
        return Optional.empty();
      }
      clauses.add(clause(clause, release.get()));
    }
    return Optional.of(new VersionRange(clauses));
  }

  private static Clause clause(Matcher written, int release) {
    int parts = written.group(2).split("\\.", -1).length;
    int last = written.group(3) == null ? release : lastSharing(parts, release);
    return switch (Objects.requireNonNullElse(written.group(1), "==")) {
      case "<" -> new Clause(0, release - 1, true);
      case "<=" -> new Clause(0, last, true);
      case ">" -> new Clause(0, last, false);
      case ">=" -> new Clause(0, release - 1, false);
      case "!=" -> new Clause(release, last, false);
      case "~=" -> new Clause(release, lastSharing(parts - 1, release), true);
      default -> new Clause(release, last, true);
    };
  }

  /** The last release whose first parts are the same as this one's. */
  private static int lastSharing(int parts, int release) {
    int size = parts <= 1 ? 1_00_00 : parts == 2 ? 1_00 : 1;
    return release / size * size + size - 1;
  }

  /** The newest allowed release is the definition's newest, or lies at the edge of a clause. */
  Optional<Integer> newestOf(Definition definition) {
    return Stream.concat(
            Stream.of(definition.newest),
            clauses.stream().map(clause -> clause.inside() ? clause.to() : clause.from() - 1))
        .filter(definition::covers)
        .filter(release -> clauses.stream().allMatch(clause -> clause.allows(release)))
        .max(Integer::compare);
  }
}
