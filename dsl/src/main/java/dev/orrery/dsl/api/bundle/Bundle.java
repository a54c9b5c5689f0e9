package dev.orrery.dsl.api.bundle;

import java.nio.file.Path;
import java.util.SortedMap;

/**
 * A blueprint's files on disk.
 *
 * @param mainFile the file to compile
 * @param files every file, by its path from the main file's folder, with {@code /} between names
 */
public record Bundle(Path mainFile, SortedMap<String, Path> files) {}
