package dev.orrery.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.spi.storage.StoredEvent;
import java.util.List;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/** Lets Pekko's own JDBC read journal read the events. Listings are no part of the stored form. */
final class StoredEventSerializer extends SerializerWithStringManifest {
  /** Stands in every row, and so never changes. It spells ORRY. */
  static final int ID = 0x4f525259;

  @Override
  public int identifier() {
    return ID;
  }

  @Override
  public String manifest(Object event) {
    return ((StoredEvent) event).type();
  }

  @Override
  public byte[] toBinary(Object event) {
    return ((StoredEvent) event).payload().getBytes(UTF_8);
  }

  @Override
  public Object fromBinary(byte[] payload, String type) {
    return new StoredEvent(type, new String(payload, UTF_8), List.of());
  }
}
