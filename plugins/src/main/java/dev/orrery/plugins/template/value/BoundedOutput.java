package dev.orrery.plugins.template.value;

/** Text that is being written, and may not grow past the {@link ValueLimits}. */
public final class BoundedOutput {
  private final StringBuilder text = new StringBuilder();

  public BoundedOutput add(String more) {
    ValueLimits.characters((long) text.length() + more.length());
    text.append(more);
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
