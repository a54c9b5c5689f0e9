package dev.orrery.dsl.report;

/** A limit on a count, which a small heap lowers, so that what is within it fits in memory. */
public record HeapLimit(long most, boolean isLowered) {
  /** Each of the things that are counted takes about so many bytes, on its whole way. */
  public static HeapLimit of(long highest, int bytesEach) {
    long fitting = Runtime.getRuntime().maxMemory() / bytesEach / 1000 * 1000;
    return new HeapLimit(Math.min(highest, fitting), fitting < highest);
  }

  /** As in "more than 1000 values". */
  public String moreThan(String things) {
    return "more than %d %s%s"
        .formatted(most, things, isLowered ? " (a larger heap, set by -Xmx, allows more)" : "");
  }
}
