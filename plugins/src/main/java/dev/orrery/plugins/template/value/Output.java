package dev.orrery.plugins.template.value;

/** Text that is being written, and may not grow past the {@link Limits}. */
public final class Output {
  private final StringBuilder text = new StringBuilder();

  public Output add(String more) {
    Limits.characters((long) text.length() + more.length());
    text.append(more);
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
