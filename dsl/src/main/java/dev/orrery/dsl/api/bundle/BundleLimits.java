package dev.orrery.dsl.api.bundle;

import java.nio.file.Path;

/** Counts what a blueprint holds, and refuses it at the limits. */
final class BundleLimits {
  static final int MAX_ENTRIES = 50_000;
  static final long MAX_BYTES = 512L << 20;

  private final Path source;
  private final String advice;
  private int entries;
  private long bytes;
  private long packedBytes;

  BundleLimits(Path source, String advice) {
    this.source = source;
    this.advice = advice;
  }

  void addEntry() {
    requireRoomFor(++entries);
  }

  void requireRoomFor(long entryCount) {
    if (entryCount > MAX_ENTRIES) {
      throw exceeded(MAX_ENTRIES + " files and folders");
    }
  }

  void addBytes(long count) {
    bytes += count;
    if (bytes > MAX_BYTES) {
      throw exceeded((MAX_BYTES >> 20) + " MiB");
    }
  }

  /** An archive has headers too, and may repeat a file, so it may be twice as long. */
  void addPackedBytes(long count) {
    packedBytes += count;
    if (packedBytes > 2 * MAX_BYTES) {
      throw exceeded((MAX_BYTES >> 20) + " MiB");
    }
  }

  private BundleException exceeded(String limit) {
    return new BundleException(
        "'%s' holds more than %s, the limit for a blueprint; %s".formatted(source, limit, advice));
  }
}
