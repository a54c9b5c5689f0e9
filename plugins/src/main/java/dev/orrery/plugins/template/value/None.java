package dev.orrery.plugins.template.value;

/** Python's {@code None}. */
public enum None {
  NONE
}
