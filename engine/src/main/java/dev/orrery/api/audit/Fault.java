package dev.orrery.api.audit;

import java.util.Optional;

/**
 * Something wrong with a history.
 *
 * @param range where; none if no events are to blame, as when an expected seal is missing
 */
public record Fault(Optional<Range> range, String problem) {

  /** The events of one stream, from one sequence number to another, both included. */
  public record Range(String stream, long first, long last) {
    @Override
    public String toString() {
      return first == last
          ? "stream %s, event %d".formatted(stream, first)
          : "stream %s, events %d to %d".formatted(stream, first, last);
    }
  }

  /** One line, for people. */
  @Override
  public String toString() {
    return (range.map(where -> where + ": ").orElse("") + problem).replaceAll("\\R", " ");
  }
}
