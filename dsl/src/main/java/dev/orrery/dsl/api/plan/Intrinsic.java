package dev.orrery.dsl.api.plan;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The functions that a blueprint may call. */
public enum Intrinsic {
  GET_INPUT(false),
  GET_PROPERTY(false),
  CONCAT(false),
  MERGE(false),
  STRING_FIND(false),
  STRING_REPLACE(false),
  STRING_SPLIT(false),
  STRING_LOWER(false),
  STRING_UPPER(false),
  STRING_JOIN(false),
  STRING_TOKEN(false),
  GET_ATTRIBUTE(true),
  GET_ATTRIBUTES_LIST(true),
  GET_ATTRIBUTES_DICT(true),
  GET_SECRET(true),
  GET_CAPABILITY(true),
  GET_ENVIRONMENT_CAPABILITY(true),
  GET_GROUP_CAPABILITY(true),
  GET_LABEL(true),
  GET_SYS(true),
  GET_CONSUMERS(true),

  /**
   * The compiler's own, which no blueprint can write. It takes a value and the type and constraints
   * of its place, and gives the value if that meets them.
   */
  CHECKED(false);

  private static final Map<String, Intrinsic> BY_NAME =
      Arrays.stream(values())
          .filter(each -> each != CHECKED)
          .collect(Collectors.toMap(Intrinsic::written, each -> each));

  private final boolean needsRuntime;

  Intrinsic(boolean needsRuntime) {
    this.needsRuntime = needsRuntime;
  }

  /** The function that blueprints call by this name. */
  public static Optional<Intrinsic> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  /** The name that blueprints use. */
  public String written() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether its result depends on more than the plan and the inputs. */
  public boolean needsRuntime() {
    return needsRuntime;
  }
}
