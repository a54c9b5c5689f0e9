package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.Locale;
import java.util.function.Consumer;

/** How long one rendering may go on, and how deeply its macros and loops may call themselves. */
final class RenderBudget {
  private static final int STEPS = 50_000_000;
  private static final int DEPTH = 250;

  private int steps;
  private int depth;

  /** Counts a turn of a loop, or a call. */
  void step() {
    if (++steps > STEPS) {
      throw new TemplateException(
          String.format(Locale.ROOT, "a template may take at most %,d turns and calls", STEPS));
    } else if (Thread.currentThread().isInterrupted()) {
      throw new TemplateException("the operation has ended");
    }
  }

  /** What a macro or a recursive loop writes. */
  String call(Consumer<BoundedOutput> body) {
    step();
    if (++depth > DEPTH) {
      throw new TemplateException("calls may be nested at most %d deep".formatted(DEPTH));
    }
    BoundedOutput out = new BoundedOutput();
    body.accept(out);
    depth--;
    return out.toString();
  }
}
