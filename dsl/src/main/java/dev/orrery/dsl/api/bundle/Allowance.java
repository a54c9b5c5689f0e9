package dev.orrery.dsl.api.bundle;

import java.nio.file.Path;

/** Counts what a blueprint holds, and refuses it at the limits. */
final class Allowance {
  static final int MAX_ENTRIES = 50_000;
  static final long MAX_BYTES = 512L << 20;

  private final Path source;
  private final String advice;
  private int entries;
  private long bytes;

  Allowance(Path source, String advice) {
    this.source = source;
    this.advice = advice;
  }

  void addEntry() {
    if (++entries > MAX_ENTRIES) {
      throw exceeded(MAX_ENTRIES + " files and folders");
    }
  }

  void addBytes(long count) {
    bytes += count;
    if (bytes > MAX_BYTES) {
      throw exceeded((MAX_BYTES >> 20) + " MiB");
    }
  }

  private BundleException exceeded(String limit) {
    return new BundleException(
        "'%s' holds more than %s, the limit for a blueprint; %s".formatted(source, limit, advice));
  }
}
