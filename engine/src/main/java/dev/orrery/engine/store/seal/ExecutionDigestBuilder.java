package dev.orrery.engine.store.seal;

import dev.orrery.engine.store.seal.ExecutionDigest.StreamRange;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Makes an {@link ExecutionDigest} of rows, without decoding them. */
public final class ExecutionDigestBuilder {
  private static final class Open {
    final CRC32 content = new CRC32();
    final CRC32 places = new CRC32();
    final long first;
    long last;

    Open(long first) {
      this.first = first;
    }
  }

  private final TextHash rows = new TextHash();
  private final Map<String, Open> streams = new LinkedHashMap<>();
  private long count;

  public void add(JournalRow row) {
    byte[] bytes = TextHash.bytesOf(row);
    rows.add(bytes);
    Open open = streams.computeIfAbsent(row.stream(), stream -> new Open(row.sequence()));
    open.last = row.sequence();
    open.content.update(bytes);
    open.places.update(TextHash.netstrings(Long.toString(++count)));
  }

  /** The digest of the rows so far, after which it begins again. */
  public ExecutionDigest finish() {
    List<StreamRange> ranges = new ArrayList<>();
    streams.forEach(
        (name, open) ->
            ranges.add(
                new StreamRange(
                    name, open.first, open.last, open.content.getValue(), open.places.getValue())));
    streams.clear();
    count = 0;
    return new ExecutionDigest(rows.finish(), ranges);
  }
}
