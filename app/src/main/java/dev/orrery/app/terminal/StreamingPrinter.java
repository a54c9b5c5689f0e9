package dev.orrery.app.terminal;

import dev.orrery.dsl.api.value.Value;
import java.util.function.Consumer;
import java.util.function.Function;

/** Prints a list as it is read, since it may be too long to hold. */
public final class StreamingPrinter<T> implements Consumer<T> {
  private final ResultPrinter results;
  private final Function<T, Value> json;
  private final Function<T, String> text;
  private boolean empty = true;

  public StreamingPrinter(
      ResultPrinter results, Function<T, Value> json, Function<T, String> text) {
    this.results = results;
    this.json = json;
    this.text = text;
  }

  @Override
  public void accept(T item) {
    if (results.json()) {
      results.terminal().jsonPart((empty ? "[" : ",") + json.apply(item).display());
    } else {
      results.terminal().result(text.apply(item));
    }
    empty = false;
  }

  /** Ends the list, which JSON needs. */
  public void end() {
    if (results.json()) {
      results.terminal().jsonPart(empty ? "[]\n" : "]\n");
    }
  }

  /** The same, with a note for people if the list is empty. */
  public void end(String ifEmpty) {
    end();
    if (empty && !results.json()) {
      results.terminal().note(ifEmpty);
    }
  }
}
