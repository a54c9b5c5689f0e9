package dev.orrery.dsl.api.value;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.math.BigInteger;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.OrderedPMap;

/** An immutable value of a user's. It reads back from the journal exactly as it was written. */
@JsonSerialize(using = ValueJson.Writer.class)
@JsonDeserialize(using = ValueJson.Reader.class)
public sealed interface Value {
  static Value none() {
    return new Null();
  }

  static Value of(boolean value) {
    return new Bool(value);
  }

  static Value of(long value) {
    return new Int(BigInteger.valueOf(value));
  }

  static Value of(double value) {
    return new Real(value);
  }

  static Value of(String value) {
    return new Text(value);
  }

  /** Whether Python would take this for true: anything but null, false, zero and the empty. */
  boolean truthy();

  /** The name that a blueprint gives this kind of value, for messages. */
  String kind();

  /** Text as it is, a number as Python prints it, the rest as JSON. Sensitive parts are masked. */
  default String display() {
    Value shown = Sensitives.mask(this);
    if (shown instanceof Real number) {
      return PythonNumbers.repr(number.value());
    }
    return shown instanceof Text text ? text.value() : ValueJson.plain(shown);
  }

  /** No value. */
  record Null() implements Value {
    @Override
    public boolean truthy() {
      return false;
    }

    @Override
    public String kind() {
      return "null";
    }
  }

  /** True or false. */
  record Bool(boolean value) implements Value {
    @Override
    public boolean truthy() {
      return value;
    }

    @Override
    public String kind() {
      return "boolean";
    }
  }

  /** A whole number of any size. */
  record Int(BigInteger value) implements Value {
    @Override
    public boolean truthy() {
      return value.signum() != 0;
    }

    @Override
    public String kind() {
      return "integer";
    }
  }

  /** A floating-point number, which may be infinite or not a number. */
  record Real(double value) implements Value {
    @Override
    public boolean truthy() {
      return value != 0;
    }

    @Override
    public String kind() {
      return "float";
    }
  }

  /** A string. */
  record Text(String value) implements Value {
    public Text {
      Objects.requireNonNull(value, "value");
    }

    @Override
    public boolean truthy() {
      return !value.isEmpty();
    }

    @Override
    public String kind() {
      return "string";
    }
  }

  /**
   * A text or a number that must not be shown or stored in clear. It lives only in memory: JSON
   * refuses it. See {@link Sensitives}.
   */
  record Sensitive(Value clear) implements Value {
    public Sensitive {
      if (!(clear instanceof Text || clear instanceof Int || clear instanceof Real)) {
        throw new IllegalArgumentException("only a text or a number can be sensitive");
      }
    }

    @Override
    public boolean truthy() {
      return clear.truthy();
    }

    @Override
    public String kind() {
      return clear.kind();
    }

    @Override
    public String toString() {
      return Sensitives.MASK;
    }
  }

  /**
   * A sensitive value as it is stored. Within a deployment, equal values have equal ciphertexts.
   */
  record Encrypted(String ciphertext) implements Value {
    @Override
    public boolean truthy() {
      return true;
    }

    @Override
    public String kind() {
      return "sensitive value";
    }
  }

  /** A list. */
  record Items(List<Value> values) implements Value {
    public Items {
      values = List.copyOf(values);
    }

    public static Items of(Stream<? extends Value> values) {
      return new Items(values.map(Value.class::cast).toList());
    }

    public static Items texts(Stream<String> texts) {
      return of(texts.map(Value::of));
    }

    @Override
    public boolean truthy() {
      return !values.isEmpty();
    }

    @Override
    public String kind() {
      return "list";
    }
  }

  /** A map with text keys, which keep the order in which they were added. */
  record Dict(Map<String, Value> entries) implements Value {
    public static final Dict EMPTY = new Dict(Map.of());

    /** From this size on, a changed copy shares structure: thousands may each add one key. */
    private static final int SHARED_FROM = 64;

    public Dict {
      if (!(entries instanceof OrderedPMap)) {
        entries = Collections.unmodifiableMap(new LinkedHashMap<>(entries));
      }
    }

    public Optional<Value> get(String key) {
      return Optional.ofNullable(entries.get(key));
    }

    public Dict with(String key, Value value) {
      Objects.requireNonNull(value, "value");
      return entries.size() < SHARED_FROM
          ? withAll(new Dict(Map.of(key, value)))
          : new Dict(OrderedPMap.from(entries).plus(key, value));
    }

    /** A shallow merge in which {@code others} win. */
    public Dict withAll(Dict others) {
      Map<String, Value> merged = new LinkedHashMap<>(entries);
      merged.putAll(others.entries);
      return new Dict(merged);
    }

    public Dict without(String key) {
      if (entries.size() >= SHARED_FROM) {
        return new Dict(OrderedPMap.from(entries).minus(key));
      }

      Map<String, Value> rest = new LinkedHashMap<>(entries);
      rest.remove(key);
      return new Dict(rest);
    }

    @Override
    public boolean truthy() {
      return !entries.isEmpty();
    }

    @Override
    public String kind() {
      return "dict";
    }
  }
}
