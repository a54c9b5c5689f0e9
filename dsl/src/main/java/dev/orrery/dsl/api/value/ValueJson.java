package dev.orrery.dsl.api.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The one codec for values. What it writes is valid JSON, in which infinity is {@code 1e999}. It
 * also reads the {@code NaN} and {@code Infinity} that Python writes.
 */
public final class ValueJson {
  /** As in Python. Writing a number out takes more than linear time. */
  private static final int LONGEST_INPUT_NUMBER = 4300;

  /** Keys, values and brackets. Each takes up to a hundred times its text's room in memory. */
  private static final int MOST_INPUT_TOKENS = 500_000;

  private static final JsonFactory JSON = newFactory();
  private static final JsonFactory INPUT = newInputFactory();

  /** A map with this one key stands for an encrypted value. */
  private static final String ENCRYPTED = "orrery:encrypted";

  /** A map with this one key stands for NaN, for which JSON has no number. */
  private static final String NOT_A_NUMBER = "orrery:nan";

  private ValueJson() {}

  /** A factory for mappers that hold values. It reads back whatever it writes, however long. */
  public static JsonFactory newFactory() {
    return factory(Integer.MAX_VALUE, -1);
  }

  /** A factory with the limits of {@link #parseInput}. */
  public static JsonFactory newInputFactory() {
    return factory(LONGEST_INPUT_NUMBER, MOST_INPUT_TOKENS);
  }

  private static JsonFactory factory(int longestNumber, long mostTokens) {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxStringLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .maxNumberLength(longestNumber)
                .maxTokenCount(mostTokens)
                .build())
        .build();
  }

  /** JSON that is beyond the limits on input. Its message quotes none of the text. */
  public static final class BeyondLimits extends IllegalArgumentException {
    public BeyondLimits(StreamConstraintsException cause) {
      super(
          "JSON may have %d keys, values and brackets, %d levels, and numbers of %d digits"
              .formatted(
                  MOST_INPUT_TOKENS, StreamReadConstraints.DEFAULT_MAX_DEPTH, LONGEST_INPUT_NUMBER),
          cause);
    }
  }

  /**
   * Reads one JSON value.
   *
   * @throws IllegalArgumentException if the text is anything else
   */
  public static Value parse(String json) {
    return parse(json, JSON);
  }

  /**
   * Reads one JSON value that a user has sent.
   *
   * @throws BeyondLimits if it would take too much memory or time
   * @throws IllegalArgumentException if the text is anything else
   */
  public static Value parseInput(String json) {
    try {
      return parse(json, INPUT);
    } catch (IllegalArgumentException e) {
      throw e.getCause() instanceof StreamConstraintsException limit ? new BeyondLimits(limit) : e;
    }
  }

  private static Value parse(String json, JsonFactory factory) {
    try (JsonParser parser = factory.createParser(json)) {
      if (parser.nextToken() == null) {
        throw new JsonParseException(parser, "there is no value");
      }
      Value value = read(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "more text follows the value");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("not valid JSON: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The value as JSON on one line, as it is stored: {@link #parse} reads it back exactly. */
  public static String write(Value value) {
    return text(value, true);
  }

  /**
   * The value as JSON on one line, for people and other programs. Numbers read as Python prints
   * them, NaN is the string "NaN", and what is encrypted is the mask.
   */
  public static String plain(Value value) {
    return text(value, false);
  }

  /** The same in UTF-8, which spares a large answer two copies. */
  public static byte[] plainBytes(Value value) {
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try (JsonGenerator out = JSON.createGenerator(bytes)) {
      write(value, false, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static String text(Value value, boolean stored) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      write(value, stored, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(Value value, boolean stored, JsonGenerator out) throws IOException {
    if (value instanceof Value.Text text) {
      out.writeString(text.value());
    } else if (value instanceof Value.Int number) {
      out.writeNumber(number.value());
    } else if (value instanceof Value.Real number) {
      write(number.value(), stored, out);
    } else if (value instanceof Value.Bool bool) {
      out.writeBoolean(bool.value());
    } else if (value instanceof Value.Items items) {
      out.writeStartArray();
      for (Value item : items.values()) {
        write(item, stored, out);
      }
      out.writeEndArray();
    } else if (value instanceof Value.Dict dict) {
      out.writeStartObject();
      for (Map.Entry<String, Value> entry : dict.entries().entrySet()) {
        out.writeFieldName(entry.getKey());
        write(entry.getValue(), stored, out);
      }
      out.writeEndObject();
    } else if (value instanceof Value.Encrypted && !stored) {
      out.writeString(Sensitives.MASK);
    } else if (value instanceof Value.Encrypted encrypted) {
      out.writeStartObject();
      out.writeStringField(ENCRYPTED, encrypted.ciphertext());
      out.writeEndObject();
    } else if (value instanceof Value.Sensitive) {
      throw new IllegalArgumentException(
          "a sensitive value must be encrypted, masked or revealed first");
    } else {
      out.writeNull();
    }
  }

  private static void write(double number, boolean stored, JsonGenerator out) throws IOException {
    if (Double.isInfinite(number)) {
      out.writeNumber(number > 0 ? "1e999" : "-1e999");
    } else if (!Double.isNaN(number)) {
      // Digests and ciphertexts are made of the stored spelling, so it must not change.
      out.writeNumber(stored ? Double.toString(number) : PythonNumbers.repr(number));
    } else if (stored) {
      out.writeStartObject();
      out.writeBooleanField(NOT_A_NUMBER, true);
      out.writeEndObject();
    } else {
      out.writeString("NaN");
    }
  }

  private static Value read(JsonParser in) throws IOException {
    return switch (in.currentToken()) {
      case VALUE_STRING -> Value.of(in.getText());
      case VALUE_NUMBER_INT -> new Value.Int(in.getBigIntegerValue());
      case VALUE_NUMBER_FLOAT -> Value.of(in.getDoubleValue());
      case VALUE_TRUE, VALUE_FALSE -> Value.of(in.getBooleanValue());
      case VALUE_NULL -> Value.none();
      case START_ARRAY -> readItems(in);
      case START_OBJECT -> readDict(in);
      default -> throw new JsonParseException(in, "expected a value");
    };
  }

  private static Value readItems(JsonParser in) throws IOException {
    List<Value> items = new ArrayList<>();
    while (in.nextToken() != JsonToken.END_ARRAY) {
      items.add(read(in));
    }
    return new Value.Items(items);
  }

  private static Value readDict(JsonParser in) throws IOException {
    Map<String, Value> entries = new LinkedHashMap<>();
    while (in.nextToken() != JsonToken.END_OBJECT) {
      String key = in.currentName();
      in.nextToken();
      entries.put(key, read(in));
    }
    if (entries.size() == 1 && Value.of(true).equals(entries.get(NOT_A_NUMBER))) {
      return Value.of(Double.NaN);
    }
    return entries.size() == 1 && entries.get(ENCRYPTED) instanceof Value.Text stored
        ? new Value.Encrypted(stored.value())
        : new Value.Dict(entries);
  }

  static final class Writer extends JsonSerializer<Value> {
    @Override
    public void serialize(Value value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      write(value, true, out);
    }
  }

  static final class Reader extends JsonDeserializer<Value> {
    @Override
    public Value deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return read(in);
    }

    @Override
    public Value getNullValue(DeserializationContext context) {
      return Value.none();
    }
  }
}
