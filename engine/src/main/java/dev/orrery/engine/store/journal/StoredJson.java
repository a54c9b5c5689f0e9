package dev.orrery.engine.store.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.impl.FailingSerializer;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Optional;

/** The JSON in which the engine stores records. The mapper is ours alone, not the host's. */
public final class StoredJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper(ValueJson.newFactory())
          .registerModules(
              new Jdk8Module(),
              new JavaTimeModule(),
              PersistentMaps.module(),
              new SimpleModule("instants")
                  .addDeserializer(Instant.class, new StoredInstantReader()))
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)

          // Otherwise a record's isX() helper is stored as a field.
          .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  static {
    MAPPER
        .configOverride(Optional.class)
        .setIncludeAsProperty(JsonInclude.Value.construct(JsonInclude.Include.NON_ABSENT, null));
    // A null could be written and never read again, which would end the deployment's history.
    MAPPER
        .getSerializerProvider()
        .setNullValueSerializer(new FailingSerializer("a null cannot be stored"));
  }

  private StoredJson() {}

  public static byte[] write(Object record) {
    try {
      return MAPPER.writeValueAsBytes(record);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  public static String text(Object record) {
    return new String(write(record), UTF_8);
  }

  /** Reads one record after another. The caller closes the stream. */
  public static <T> MappingIterator<T> readEach(InputStream json, Class<T> type)
      throws IOException {
    // With a key written twice, a person and a program could read different things.
    JsonParser parser =
        MAPPER.createParser(json).enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
    return MAPPER.readerFor(type).readValues(parser);
  }

  /**
   * Reads what {@link #write} wrote.
   *
   * @throws IllegalArgumentException if the text is anything else
   */
  public static <T> T read(String json, Class<T> type) {
    try {
      return Optional.ofNullable(MAPPER.readValue(json, type))
          .orElseThrow(() -> new IllegalArgumentException("it is null"));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  public static <T> T read(byte[] json, Class<T> type) {
    return read(new String(json, UTF_8), type);
  }
}
