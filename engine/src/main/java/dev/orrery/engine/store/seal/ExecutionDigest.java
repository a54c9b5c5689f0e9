package dev.orrery.engine.store.seal;

import dev.orrery.api.Digest;
import java.util.List;

/**
 * What an execution journaled before its end. It grows with the instances, so a seal names it by
 * digest.
 *
 * @param rows the hash of those rows in journal order, which is the proof
 * @param streams each that moved, by its first row. They only say where a fault lies
 */
public record ExecutionDigest(Digest rows, List<StreamRange> streams) {
  public ExecutionDigest {
    streams = List.copyOf(streams);
  }

  /**
   * One stream's share of the rows.
   *
   * @param content a CRC-32 of them
   * @param places a CRC-32 of their places among all the rows
   */
  public record StreamRange(String stream, long first, long last, long content, long places) {}
}
