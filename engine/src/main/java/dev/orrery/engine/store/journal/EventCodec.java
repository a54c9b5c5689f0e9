package dev.orrery.engine.store.journal;

import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.StoredEvent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Turns the events of one sealed family into their stored form, and back. */
public final class EventCodec<E> {
  private final Map<String, Class<? extends E>> byName = new HashMap<>();
  private final Map<Class<?>, String> names = new HashMap<>();

  public EventCodec(Class<E> family) {
    register(family, family);
  }

  private void register(Class<?> type, Class<E> family) {
    if (type.isSealed()) {
      Arrays.stream(type.getPermittedSubclasses()).forEach(member -> register(member, family));
    } else {
      byName.put(nameOf(type), type.asSubclass(family));
      names.put(type, nameOf(type));
    }
  }

  /** The stored name of an event's class. */
  public static String nameOf(Class<?> event) {
    return Objects.requireNonNull(event.getAnnotation(StoredAs.class), event.getName()).value();
  }

  public Set<String> names() {
    return new TreeSet<>(byName.keySet());
  }

  public StoredEvent encode(E event, List<Listing> listings) {
    String name = Objects.requireNonNull(names.get(event.getClass()));
    return new StoredEvent(name, StoredJson.text(event), listings);
  }

  /**
   * Reads an event.
   *
   * @throws IllegalArgumentException if the type is unknown or the payload does not fit it
   */
  public E decode(String type, String payload) {
    Class<? extends E> member = byName.get(type);
    if (member == null) {
      throw new IllegalArgumentException("this version of Orrery knows no such event");
    }
    return StoredJson.read(payload, member);
  }
}
