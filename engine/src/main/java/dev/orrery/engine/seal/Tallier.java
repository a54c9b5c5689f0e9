package dev.orrery.engine.seal;

import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** Makes a {@link Tally} of rows, without decoding them. */
public final class Tallier {
  private static final class Open {
    final CRC32 content = new CRC32();
    final CRC32 places = new CRC32();
    final long first;
    long last;

    Open(long first) {
      this.first = first;
    }
  }

  private final Hash rows = new Hash();
  private final Map<String, Open> streams = new LinkedHashMap<>();
  private long count;

  public void add(JournalRow row) {
    byte[] bytes = Hash.bytesOf(row);
    rows.add(bytes);
    Open open = streams.computeIfAbsent(row.stream(), stream -> new Open(row.sequence()));
    open.last = row.sequence();
    open.content.update(bytes);
    open.places.update(Hash.netstring(Long.toString(++count)));
  }

  /** The tally of the rows so far, after which it begins again. */
  public Tally finish() {
    List<Tally.Stretch> stretches = new ArrayList<>();
    streams.forEach(
        (stream, open) ->
            stretches.add(
                new Tally.Stretch(
                    stream,
                    open.first,
                    open.last,
                    open.content.getValue(),
                    open.places.getValue())));
    streams.clear();
    count = 0;
    return new Tally(rows.finish(), stretches);
  }
}
