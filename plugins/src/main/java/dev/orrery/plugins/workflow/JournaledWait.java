package dev.orrery.plugins.workflow;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.workflow.Departure;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A wait as the journal keeps it: enough to tell it from any other, and mostly to say how.
 *
 * @param lines the first of its {@code count} lines
 */
record JournaledWait(String digest, int count, List<String> lines) {
  private static final int LINES_KEPT = 20;

  static JournaledWait of(List<String> lines) {
    return new JournaledWait(
        digestOf(String.join("\n", lines)),
        lines.size(),
        lines.stream().limit(LINES_KEPT).toList());
  }

  static JournaledWait fromValue(Value.Dict memo) {
    CtxArguments fields = new CtxArguments(memo);
    return new JournaledWait(fields.text("digest"), fields.integer("count"), fields.texts("lines"));
  }

  /** Stands for a value that may be large or secret. */
  private static String mark(Value value) {
    return "#" + digestOf(ValueJson.write(value)).substring(0, 12);
  }

  /** The names of these values, each with its mark. */
  static String marks(Value.Dict values) {
    StringJoiner marks = new StringJoiner(", ", " with ", "").setEmptyValue("");
    new TreeMap<>(values.entries()).forEach((name, it) -> marks.add(name + "=" + mark(it)));
    return marks.toString();
  }

  static String digestOf(String text) {
    return Digest.of(Utf8.encode(text)).hex();
  }

  Value toValue() {
    return Value.Dict.EMPTY
        .with("digest", Value.of(digest))
        .with("count", Value.of(count))
        .with("lines", Value.Items.texts(lines.stream()));
  }

  String first() {
    return line(0);
  }

  String differenceFrom(JournaledWait now) {
    OptionalInt at = firstDifference(now);
    return at.isPresent()
        ? "then it asked for %s; now for %s".formatted(line(at.getAsInt()), now.line(at.getAsInt()))
        : "then it asked for %d things, now for %d, and they differ after the first %d"
            .formatted(count, now.count, LINES_KEPT);
  }

  Departure departureTo(JournaledWait now, int phase) {
    OptionalInt at = firstDifference(now);
    return at.isPresent()
        ? new Departure(phase, line(at.getAsInt()), now.line(at.getAsInt()))
        : new Departure(
            phase,
            count + " tasks",
            "%d tasks, which differ after the first %d".formatted(now.count, LINES_KEPT));
  }

  private OptionalInt firstDifference(JournaledWait now) {
    return IntStream.range(0, LINES_KEPT).filter(i -> !line(i).equals(now.line(i))).findFirst();
  }

  private String line(int index) {
    return index < lines.size() ? lines.get(index) : "nothing more";
  }
}
