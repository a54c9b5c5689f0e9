package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.value.Value;

/** The versions of YAML. They differ in what a scalar without quotes means. */
public enum YamlVersion {
  /** As PyYAML reads it, for Cloudify's DSL. */
  V1_1,
  /** The core schema, for TOSCA. */
  V1_2;

  public Value resolve(String plain) {
    return this == V1_1 ? PlainScalars.resolve(plain) : PlainScalars.resolveCore(plain);
  }
}
