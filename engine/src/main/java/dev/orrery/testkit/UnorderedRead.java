package dev.orrery.testkit;

/**
 * A {@code get_attribute} whose answer depends on luck: no chain of relationships leads from the
 * node that reads to the node that is read.
 *
 * @param place the operation, as in {@code web.create}, or {@code web.properties}
 */
public record UnorderedRead(String place, String readerNodeId, String readNodeId) {
  @Override
  public String toString() {
    return "%s reads an attribute of '%s', which nothing orders before '%s': a relationship is missing"
        .formatted(place, readNodeId, readerNodeId);
  }
}
