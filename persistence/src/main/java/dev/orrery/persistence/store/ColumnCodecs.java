package dev.orrery.persistence.store;

import dev.orrery.api.Label;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The stored form of what is not plain text. It is spelled out, so that renaming a record's field
 * cannot change it.
 */
final class ColumnCodecs {
  private ColumnCodecs() {}

  static Instant instant(ResultSet row, String column) throws SQLException {
    return Instant.ofEpochMilli(row.getLong(column));
  }

  static Optional<Instant> optionalInstant(ResultSet row, String column) throws SQLException {
    return Optional.ofNullable(row.getObject(column, Long.class)).map(Instant::ofEpochMilli);
  }

  static <E extends Enum<E>> E labelled(Class<E> type, String label) {
    return Enum.valueOf(type, label.toUpperCase(Locale.ROOT));
  }

  static String json(OperationRef operation) {
    return ValueJson.write(fieldsOf(operation));
  }

  static String json(List<OperationFailure> failures) {
    return ValueJson.write(Value.Items.of(failures.stream().map(ColumnCodecs::fieldsOf)));
  }

  static String labelsJson(List<Label> labels) {
    return ValueJson.write(Value.Items.of(labels.stream().map(ColumnCodecs::fieldsOf)));
  }

  static List<Label> labels(String json) {
    return objectsIn(json)
        .map(fields -> new Label(text(fields, "key"), text(fields, "value")))
        .toList();
  }

  static OperationRef operation(String json) {
    return operation((Value.Dict) ValueJson.parse(json));
  }

  static List<OperationFailure> failures(String json) {
    return objectsIn(json)
        .map(fields -> new OperationFailure(operation(fields), text(fields, "message")))
        .toList();
  }

  private static Stream<Value.Dict> objectsIn(String json) {
    return ((Value.Items) ValueJson.parse(json)).values().stream().map(Value.Dict.class::cast);
  }

  private static Value fieldsOf(Label label) {
    return Value.Dict.EMPTY
        .with("key", Value.of(label.key()))
        .with("value", Value.of(label.value()));
  }

  private static Value fieldsOf(OperationFailure failure) {
    return fieldsOf(failure.operation()).with("message", Value.of(failure.message()));
  }

  private static Value.Dict fieldsOf(OperationRef operation) {
    Value.Dict fields =
        Value.Dict.EMPTY
            .with("instance", Value.of(operation.instanceId()))
            .with("operation", Value.of(operation.name()));
    OperationRef.Across across = operation.relationship().orElse(null);
    return across == null
        ? fields
        : fields
            .with("relationship", Value.of(across.index()))
            .with("target", Value.of(across.targetId()))
            .with("side", Value.of(across.side().label()));
  }

  private static OperationRef operation(Value.Dict fields) {
    Optional<OperationRef.Across> across = Optional.empty();
    if (fields.get("target").isPresent()) {
      int relationship = Integer.parseInt(text(fields, "relationship"));
      Side side = labelled(Side.class, text(fields, "side"));
      across = Optional.of(new OperationRef.Across(relationship, text(fields, "target"), side));
    }
    return new OperationRef(text(fields, "instance"), text(fields, "operation"), across);
  }

  private static String text(Value.Dict fields, String name) {
    return fields.get(name).orElseThrow().display();
  }
}
