package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.Optional;

/**
 * Where a resource is: its owner, and the region or the endpoint of its service. From anywhere else
 * the cloud answers that it does not exist. Ids are random, so they also tell clouds apart.
 */
public record ResourceScope(Value.Dict fields) {
  static final String PROJECT = "project_id";
  static final String USER = "user_id";
  static final String REGION = "region";
  static final String ENDPOINT = "endpoint";

  Optional<String> region() {
    return fields.get(REGION).filter(Value::truthy).map(Value::display);
  }

  @Override
  public String toString() {
    return ValueJson.write(fields);
  }
}
