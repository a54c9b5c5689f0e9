package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import java.util.stream.Stream;

/** Short ways to write parts of a request. */
public final class RequestJson {
  private RequestJson() {}

  public static Value.Dict of(String name, Value value) {
    return Value.Dict.EMPTY.with(name, value);
  }

  public static Value.Dict of(String name, String text) {
    return of(name, Value.of(text));
  }

  /** The fields, with one more item in their list of tags. */
  public static Value.Dict tagged(Value.Dict fields, String tag) {
    Stream<String> given = new CloudResource(fields).texts("tags").stream();
    return fields.with("tags", Value.Items.texts(Stream.concat(given, Stream.of(tag))));
  }
}
