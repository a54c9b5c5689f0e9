package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprints;
import java.nio.file.Path;
import java.util.Map;

/**
 * All that a compilation may draw imports from, besides the disk and the built-in library.
 *
 * @param earlier what an earlier compilation of the same blueprint read
 */
public record Reach(
    Map<String, Path> importMap,
    Rewrites rewrites,
    Downloads downloads,
    UploadedBlueprints uploaded,
    Sources earlier) {}
