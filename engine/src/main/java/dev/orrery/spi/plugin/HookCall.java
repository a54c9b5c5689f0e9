package dev.orrery.spi.plugin;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A call of one of Cloudify's hooks.
 *
 * @param code the installed plugin that has the function; without one, it is on Python's own path
 * @param function {@code MODULE.FUNCTION}
 * @param context the function's first argument
 * @param inputs its keywords
 * @param rest answers as for whoever asked for the execution, with sensitive values in clear
 * @param log takes each line that the function logs or prints
 */
public record HookCall(
    Optional<PluginCode> code,
    String function,
    Value.Dict context,
    Value.Dict inputs,
    Function<RestRequest, RestResponse> rest,
    BiConsumer<LogLevel, String> log) {
  /** The inputs may hold credentials. */
  @Override
  public String toString() {
    return "a call of the hook " + function;
  }
}
