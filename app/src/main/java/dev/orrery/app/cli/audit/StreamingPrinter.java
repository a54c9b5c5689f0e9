package dev.orrery.app.cli.audit;

import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.Terminal;
import dev.orrery.dsl.api.value.Value;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** Prints a list as it is read, since it may be too long to hold. */
final class StreamingPrinter {
  private StreamingPrinter() {}

  static <T> void print(
      CliSession session,
      Consumer<Consumer<T>> items,
      Function<T, Value> json,
      Function<T, String> text,
      String ifNone) {
    Terminal terminal = session.terminal();
    boolean asJson = session.results().json();
    AtomicBoolean none = new AtomicBoolean(true);
    items.accept(
        item -> {
          boolean first = none.getAndSet(false);
          if (asJson) {
            terminal.jsonPart((first ? "[" : ",") + json.apply(item).display());
          } else {
            terminal.result(text.apply(item));
          }
        });
    if (asJson) {
      terminal.jsonPart(none.get() ? "[]\n" : "]\n");
    } else if (none.get()) {
      terminal.note(ifNone);
    }
  }
}
