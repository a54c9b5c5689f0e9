package dev.orrery.api.update;

import dev.orrery.api.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How many of a node's instances a rollout may have down at once.
 *
 * @param percent whether the amount is a share of the node's instances, and not their number
 */
public record MaxUnavailable(int amount, boolean percent) {
  /** The name of the workflows' parameter. */
  public static final String PARAMETER = "max_unavailable";

  public static final MaxUnavailable DEFAULT = new MaxUnavailable(25, true);
  public static final MaxUnavailable ALL = new MaxUnavailable(100, true);

  private static final Pattern TEXT = Pattern.compile("([0-9]{1,9})\\s*(%?)");

  public MaxUnavailable {
    if (amount < 1 || (percent && amount > 100)) {
      throw refusal(amount + (percent ? "%" : ""));
    }
  }

  /**
   * Reads {@code N} or {@code N%}.
   *
   * @throws Refusal if the text is neither
   */
  public static MaxUnavailable parse(String text) {
    Matcher parts = TEXT.matcher(text.strip());
    if (!parts.matches()) {
      throw refusal(text);
    }
    return new MaxUnavailable(Integer.parseInt(parts.group(1)), !parts.group(2).isEmpty());
  }

  private static Refusal refusal(String given) {
    return Refusal.invalid(
        "%s must be a number of instances from 1 up, or a share from 1%% to 100%%, but is '%s'"
            .formatted(PARAMETER, given));
  }

  /** The limit for a node with so many instances. A share is rounded down, but not below one. */
  public int of(int instances) {
    return percent ? (int) Math.max(1, (long) instances * amount / 100) : amount;
  }

  @Override
  public String toString() {
    return amount + (percent ? "%" : "");
  }
}
