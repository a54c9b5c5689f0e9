package dev.orrery.spi.storage;

import java.util.List;

/**
 * An event as the journal gets it.
 *
 * @param type a short name that never changes
 * @param payload JSON
 * @param listings changes to the {@link Catalog}, made in the same transaction as the event
 */
public record StoredEvent(String type, String payload, List<Listing> listings) {
  public StoredEvent {
    listings = List.copyOf(listings);
  }
}
