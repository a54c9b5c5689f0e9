package dev.orrery.dsl.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** A document's shape, with the text of each number and boolean, and null for other scalars. */
public final class ScalarSpellings {
  private static final JsonFactory JSON = ValueJson.newFactory();

  private ScalarSpellings() {}

  public static Value in(Yaml node) {
    if (node instanceof Yaml.Scalar scalar) {
      return scalar.isNull() || scalar.text().isPresent()
          ? Value.none()
          : scalar.written().map(Value::of).orElseGet(Value::none);
    }
    if (node instanceof Yaml.Sequence) {
      return new Value.Items(node.items().stream().map(ScalarSpellings::in).toList());
    }
    return new Value.Dict(node.readEach(entry -> in(entry.value())));
  }

  /** The text must be valid JSON. */
  public static Value inJson(String json) {
    StringWriter spelled = new StringWriter();
    try (JsonParser in = JSON.createParser(json);
        JsonGenerator out = JSON.createGenerator(spelled)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token.isNumeric() || token.isBoolean()) {
          out.writeString(in.getText());
        } else if (token.isScalarValue()) {
          out.writeNull();
        } else {
          out.copyCurrentEvent(in);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ValueJson.parse(spelled.toString());
  }
}
