package dev.orrery.app.cli.audit;

import dev.orrery.app.cli.session.Session;
import dev.orrery.app.console.Console;
import dev.orrery.dsl.api.value.Value;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** Prints a list as it is read, since it may be too long to hold. */
final class Streamed {
  private Streamed() {}

  static <T> void print(
      Session session,
      Consumer<Consumer<T>> items,
      Function<T, Value> json,
      Function<T, String> text,
      String ifNone) {
    Console console = session.console();
    boolean asJson = session.results().json();
    AtomicBoolean none = new AtomicBoolean(true);
    items.accept(
        item -> {
          boolean first = none.getAndSet(false);
          if (asJson) {
            console.jsonPart((first ? "[" : ",") + json.apply(item).display());
          } else {
            console.result(text.apply(item));
          }
        });
    if (asJson) {
      console.jsonPart(none.get() ? "[]\n" : "]\n");
    } else if (none.get()) {
      console.note(ifNone);
    }
  }
}
