package dev.orrery.server.rpc;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.orrery.rest.route.ApiError;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.function.IOFunction;

/**
 * How the server gets one argument of an {@link RpcMethod}.
 *
 * @param sent what the client sends for it
 */
public record RpcParameter<T>(Class<?> sent, IOFunction<Source, T> reader) {
  /**
   * The arguments that are still to be read.
   *
   * @param items sends an item of the result, for a call that gives many
   */
  record Source(Iterator<JsonNode> arguments, ObjectReader json, Consumer<Object> items) {
    @SuppressWarnings("TypeParameterUnusedInFormals") // The JavaType says what T is.
    private <T> T next(JavaType type) throws IOException {
      T argument = json.forType(type).readValue(arguments.next());
      // A null is read as null, and any kind of Value where one kind is wanted.
      if (!type.getRawClass().isInstance(argument)) {
        throw ApiError.bad("the call's arguments are malformed");
      }
      return argument;
    }
  }

  static <T> RpcParameter<T> sentAs(Class<T> type) {
    return new RpcParameter<>(type, source -> source.next(RpcJson.MAPPER.constructType(type)));
  }

  static <T> RpcParameter<List<T>> listOf(Class<T> item) {
    return new RpcParameter<>(
        List.class,
        source ->
            source.next(RpcJson.MAPPER.getTypeFactory().constructCollectionType(List.class, item)));
  }

  /** The consumer of a call's many results. The client sends nothing for it. */
  static <T> RpcParameter<Consumer<T>> items() {
    return new RpcParameter<>(Consumer.class, source -> source.items()::accept);
  }

  <R> RpcParameter<R> map(Function<T, R> change) {
    return new RpcParameter<>(sent, source -> change.apply(read(source)));
  }

  T read(Source source) throws IOException {
    return reader.apply(source);
  }
}
