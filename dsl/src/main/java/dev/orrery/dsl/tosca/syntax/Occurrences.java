package dev.orrery.dsl.tosca.syntax;

import dev.orrery.dsl.yaml.Yaml;
import java.util.List;
import java.util.Optional;

/** How many there may be of something. */
public record Occurrences(int least, int most) {
  public static final Occurrences ONE = new Occurrences(1, 1);
  public static final Occurrences ANY = new Occurrences(0, Integer.MAX_VALUE);

  public static Optional<Occurrences> of(Yaml range) {
    List<String> ends =
        range.items().stream()
            .map(end -> end.display().replace("UNBOUNDED", "" + ANY.most))
            .toList();
    if (ends.size() != 2
        || !range.items().get(0).kind().equals("integer")
        || !ends.stream().allMatch(end -> end.matches("\\d{1,9}|" + ANY.most))) {
      return Optional.empty();
    }
    return Optional.of(
            new Occurrences(Integer.parseInt(ends.get(0)), Integer.parseInt(ends.get(1))))
        .filter(each -> each.least <= each.most);
  }
}
