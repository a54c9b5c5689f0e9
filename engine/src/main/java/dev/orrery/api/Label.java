package dev.orrery.api;

import java.util.Locale;
import java.util.regex.Pattern;

/** One value of one of a deployment's labels. A key may have several. */
public record Label(String key, String value) {
  /** The key whose values name the deployments that this one belongs to: its environments. */
  public static final String PARENT = "csys-obj-parent";

  private static final Pattern KEY = Pattern.compile("[\\p{L}\\p{N}._-]{1,256}");
  private static final Pattern VALUE = Pattern.compile("\\P{Cc}{1,1024}");

  /**
   * Makes one, with its key in lower case.
   *
   * @throws Refusal if the key or the value is not allowed
   */
  public Label {
    key = key.toLowerCase(Locale.ROOT);
    if (!KEY.matcher(key).matches()) {
      throw Refusal.invalid(
          "'%s' cannot be a label's key: use 1 to 256 letters, digits, '-', '.' and '_'"
              .formatted(key));
    }
    if (!VALUE.matcher(value).matches()) {
      throw Refusal.invalid(
          "the label '%s' needs a value of 1 to 1024 characters on one line".formatted(key));
    }
  }

  @Override
  public String toString() {
    return key + ":" + value;
  }
}
