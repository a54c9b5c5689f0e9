package dev.orrery.spi.storage;

import dev.orrery.api.audit.Act;
import dev.orrery.engine.deployment.DeploymentActs;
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

  /** The acts that a store with a {@link Journal} appends in this event's transaction. */
  public List<Act> acts() {
    return DeploymentActs.alongside(this);
  }
}
