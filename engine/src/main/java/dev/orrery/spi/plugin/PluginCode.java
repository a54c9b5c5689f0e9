package dev.orrery.spi.plugin;

import dev.orrery.api.Digest;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The code that a deployment has for one of its declared plugins.
 *
 * @param version absent if the code is part of the blueprint
 * @param digest names these files, and no others
 * @param files by path; each is read only when asked for
 */
public record PluginCode(
    String name, Optional<String> version, Digest digest, Map<String, Supplier<byte[]>> files) {}
