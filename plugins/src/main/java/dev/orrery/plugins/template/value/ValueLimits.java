package dev.orrery.plugins.template.value;

import java.util.Locale;

/** How large a template's values may grow. */
public final class ValueLimits {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  /** A text is copied several times on its way to a script, at up to three bytes a character. */
  private static final int CHARACTERS = (int) Math.min(50_000_000, HEAP_BYTES / 32);

  /** How many pieces of text, names, values and signs a template may be made of. */
  public static final long TOKENS = HEAP_BYTES / 512;

  private static final int ITEMS = 2_000_000;
  private static final int BITS = 14_000;

  private ValueLimits() {}

  public static int characters(long count) {
    return within(count, CHARACTERS, "a text may have at most %,d characters");
  }

  public static int items(long count) {
    return within(count, ITEMS, "a list, dict or range may have at most %,d items");
  }

  public static void bits(long count) {
    within(count, BITS, "an integer may have at most %,d bits");
  }

  private static int within(long count, int limit, String rule) {
    if (count > limit) {
      throw new TemplateException(String.format(Locale.ROOT, rule, limit));
    }
    return (int) Math.max(0, count);
  }
}
