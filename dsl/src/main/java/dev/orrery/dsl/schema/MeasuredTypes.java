package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.value.Value;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The types whose values are written as text and compared as numbers. */
public final class MeasuredTypes {
  private static final Pattern SCALAR =
      Pattern.compile(
          "\\s*([-+]?(?:\\d{1,1000}+(?:\\.\\d{0,1000}+)?|\\.\\d{1,1000}+)(?:[eE][-+]?\\d{1,3})?)\\s*([A-Za-z]+)\\s*");
  private static final Pattern VERSION =
      Pattern.compile(
          "(\\d{1,9})\\.(\\d{1,9})(?:\\.(\\d{1,9})(\\.[\\p{L}\\w]+(?:-(\\d{1,9}))?)?)?");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:(?:[Tt]| +)(\\d\\d?):(\\d\\d):(\\d\\d)(\\.\\d{0,1000}+)? *(?:Z|([-+]\\d\\d?)(?::(\\d\\d))?)?)?");

  private static final Map<String, Map<String, BigDecimal>> UNITS =
      Map.of(
          "scalar-unit.size",
          units(
              "B=1 kB=1e3 MB=1e6 GB=1e9 TB=1e12 KiB=1024 MiB=1048576 GiB=1073741824 TiB=1099511627776"),
          "scalar-unit.time",
          units("d=86400 h=3600 m=60 s=1 ms=1e-3 us=1e-6 ns=1e-9"),
          "scalar-unit.frequency",
          units("Hz=1 kHz=1e3 MHz=1e6 GHz=1e9"),
          "scalar-unit.bitrate",
          units(
              "bps=1 Kbps=1e3 Mbps=1e6 Gbps=1e9 Tbps=1e12 Kibps=1024 Mibps=1048576 Gibps=1073741824 Tibps=1099511627776"));

  public static final List<String> NAMES =
      Stream.concat(Stream.of("version", "timestamp"), UNITS.keySet().stream().sorted()).toList();

  private MeasuredTypes() {}

  private static Map<String, BigDecimal> units(String table) {
    Map<String, BigDecimal> units = new LinkedHashMap<>();
    Stream.of(table.split(" ", -1))
        .map(each -> each.split("=", -1))
        .forEach(pair -> units.put(pair[0], new BigDecimal(pair[1])));
    return units;
  }

  /** Whether the value is well written. Any is, for a type that is none of these. */
  static boolean fits(String type, Value value) {
    return !NAMES.contains(type) || number(type, value).isPresent();
  }

  /** How a value of the type is written, if it is one of these. */
  static Optional<String> formOf(String type) {
    return switch (type) {
      case "version" -> Optional.of("a version such as 1.2 or 1.2.3.beta-4");
      case "timestamp" -> Optional.of("a timestamp such as 2024-01-31T12:00:00Z");
      default ->
          Optional.ofNullable(UNITS.get(type))
              .map(units -> "a number with one of the units " + String.join(", ", units.keySet()));
    };
  }

  /** What a value, or each item of a list, is compared as. */
  static Value of(String type, Value value) {
    if (value instanceof Value.Items list) {
      return new Value.Items(list.values().stream().map(item -> of(type, item)).toList());
    } else if (value.equals(Value.of("UNBOUNDED")) && !type.equals("string")) {
      return Value.of(Double.POSITIVE_INFINITY);
    }
    return number(type, value)
        .<Value>map(number -> new Value.Int(number.movePointRight(9).toBigInteger()))
        .orElse(value);
  }

  private static Optional<BigDecimal> number(String type, Value value) {
    if (!NAMES.contains(type)) {
      return Optional.empty();
    }
    String text = value.display();
    return switch (type) {
      case "version" -> version(value instanceof Value.Int ? text + ".0" : text);
      case "timestamp" -> timestamp(text);
      default -> scalar(type, text);
    };
  }

  private static Optional<BigDecimal> scalar(String type, String text) {
    Matcher parts = SCALAR.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    boolean inBytes = type.endsWith("bitrate") && parts.group(2).endsWith("Bps");
    return UNITS.getOrDefault(type, Map.of()).entrySet().stream()
        .filter(unit -> unit.getKey().equalsIgnoreCase(parts.group(2)))
        .findFirst()
        .map(
            unit ->
                new BigDecimal(parts.group(1))
                    .multiply(unit.getValue())
                    .multiply(BigDecimal.valueOf(inBytes ? 8 : 1)));
  }

  /** A version with a qualifier comes before the same one without. */
  private static Optional<BigDecimal> version(String text) {
    Matcher parts = VERSION.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    BigDecimal number = BigDecimal.ZERO;
    for (long place :
        new long[] {
          at(parts, 1), at(parts, 2), at(parts, 3), parts.group(4) == null ? 1 : 0, at(parts, 5)
        }) {
      number = number.movePointRight(9).add(BigDecimal.valueOf(place));
    }
    return Optional.of(number);
  }

  private static Optional<BigDecimal> timestamp(String text) {
    Matcher parts = TIMESTAMP.matcher(text);
    try {
      if (!parts.matches()) {
        return Optional.empty();
      }
      int sign = String.valueOf(parts.group(8)).startsWith("-") ? -1 : 1;
      long seconds =
          LocalDateTime.of(
                  at(parts, 1),
                  at(parts, 2),
                  at(parts, 3),
                  at(parts, 4),
                  at(parts, 5),
                  at(parts, 6))
              .toEpochSecond(ZoneOffset.ofHoursMinutes(at(parts, 8), sign * at(parts, 9)));
      return Optional.of(
          BigDecimal.valueOf(seconds)
              .add(new BigDecimal("0" + Objects.requireNonNullElse(parts.group(7), ""))));
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
  }

  private static int at(Matcher parts, int group) {
    return Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
  }
}
