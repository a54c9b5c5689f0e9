package dev.orrery.dsl.api.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The addresses that share their first bits with one. */
public record IpNetwork(InetAddress base, int bits) {
  private static final Pattern WRITTEN = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");

  /**
   * Reads one such as {@code 10.0.0.0/8}, or a single address. None if the text is neither.
   *
   * @param addressIn reads the part before the slash
   */
  public static Optional<IpNetwork> parse(
      String text, Function<String, Optional<InetAddress>> addressIn) {
    Matcher parts = WRITTEN.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String bits = parts.group(2);
    return addressIn
        .apply(parts.group(1))
        .map(base -> new IpNetwork(base, bits == null ? lengthOf(base) : Integer.parseInt(bits)))
        .filter(network -> network.bits <= lengthOf(network.base));
  }

  public boolean contains(InetAddress address) {
    return lengthOf(address) == lengthOf(base) && prefixOf(address).equals(prefixOf(base));
  }

  private BigInteger prefixOf(InetAddress address) {
    return new BigInteger(1, address.getAddress()).shiftRight(lengthOf(address) - bits);
  }

  private static int lengthOf(InetAddress address) {
    return address.getAddress().length * Byte.SIZE;
  }
}
