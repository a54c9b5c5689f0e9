package dev.orrery.dsl.api.imports;

import java.util.Map;
import java.util.function.Supplier;

/**
 * A blueprint that another can import.
 *
 * @param resources its scripts and other files, by path; each is read only when asked for
 */
public record UploadedBlueprint(Sources sources, Map<String, Supplier<byte[]>> resources) {}
