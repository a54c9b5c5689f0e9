package dev.orrery.engine.store.journal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.io.IOException;
import java.util.Map;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** Stores a sorted {@link PMap} as {@code [key, value, key, ...]}, since a key may be a record. */
final class PersistentMaps {
  private PersistentMaps() {}

  static SimpleModule module() {
    return new SimpleModule("persistent-maps")
        .addSerializer(new Writer())
        .addDeserializer(PMap.class, new Reader(TypeFactory.unknownType()));
  }

  private static final class Writer extends JsonSerializer<PMap<?, ?>> {
    @Override
    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    public Class<PMap<?, ?>> handledType() {
      return (Class<PMap<?, ?>>) (Class<?>) PMap.class;
    }

    @Override
    public void serialize(PMap<?, ?> map, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeStartArray();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        provider.defaultSerializeValue(entry.getKey(), out);
        provider.defaultSerializeValue(entry.getValue(), out);
      }
      out.writeEndArray();
    }
  }

  private static final class Reader extends JsonDeserializer<PMap<?, ?>>
      implements ContextualDeserializer {
    private final JavaType type;

    Reader(JavaType type) {
      this.type = type;
    }

    @Override
    public Reader createContextual(DeserializationContext context, BeanProperty property) {
      return new Reader(context.getContextualType());
    }

    @Override
    public PMap<?, ?> deserialize(JsonParser in, DeserializationContext context)
        throws IOException {
      PMap<Comparable<Object>, Object> map = TreePMap.<Comparable<Object>, Object>empty();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        Comparable<Object> key = context.readValue(in, type.getKeyType());
        in.nextToken();
        map = map.plus(key, context.readValue(in, type.getContentType()));
      }
      return map;
    }
  }
}
