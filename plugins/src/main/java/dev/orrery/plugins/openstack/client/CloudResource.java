package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import java.util.List;

/** A JSON object of the cloud's. What is missing or null reads as empty. */
public record CloudResource(Value.Dict fields) {
  static CloudResource of(Value value) {
    return new CloudResource(value instanceof Value.Dict map ? map : Value.Dict.EMPTY);
  }

  public String id() {
    return text("id");
  }

  public String name() {
    return text("name");
  }

  public String status() {
    return text("status");
  }

  public String text(String field) {
    return fields
        .get(field)
        .filter(value -> !(value instanceof Value.Null))
        .map(Value::display)
        .orElse("");
  }

  public long number(String field) {
    return fields.get(field).orElse(Value.none()) instanceof Value.Int number
        ? number.value().longValue()
        : 0;
  }

  /** Cinder writes some of its booleans as text. */
  public boolean is(String field) {
    return text(field).equalsIgnoreCase("true");
  }

  public CloudResource part(String field) {
    return of(fields.get(field).orElse(Value.none()));
  }

  public List<CloudResource> parts(String field) {
    return items(field).stream().map(CloudResource::of).toList();
  }

  public List<String> texts(String field) {
    return items(field).stream().map(Value::display).toList();
  }

  public List<Value> items(String field) {
    return fields.get(field).orElse(Value.none()) instanceof Value.Items list
        ? list.values()
        : List.of();
  }
}
