package dev.orrery.plugins.openstack.network;

import dev.orrery.plugins.input.InputMap;
import java.util.Optional;
import java.util.regex.Pattern;

/** Address ranges such as {@code 10.0.0.0/24}. */
final class CidrRanges {
  private static final String BYTE = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final Pattern VALID =
      Pattern.compile(
          "(%1$s\\.){3}%1$s(/(3[0-2]|[12]?\\d))?|(\\p{XDigit}{0,4}:){2,7}[\\p{XDigit}.]*(/(12[0-8]|1[01]\\d|\\d?\\d))?"
              .formatted(BYTE));

  private CidrRanges() {}

  static void check(InputMap fields, String name) {
    Optional<String> wrong = fields.text(name).filter(text -> !VALID.matcher(text).matches());
    if (wrong.isPresent()) {
      throw fields.wrong(
          name, "must be an address range such as 10.0.0.0/24, not '%s'".formatted(wrong.get()));
    }
  }

  static boolean isIpv6(String prefix) {
    return prefix.contains(":");
  }
}
