package dev.orrery.spi.storage;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Small records that are not events, such as schedules and users. Every write is durable. */
public interface Documents {
  /** The kind of the one that tells this store from its copies. A restore leaves it out. */
  String STORE_ID = "store-id";

  /**
   * One record, as JSON.
   *
   * @param id unique among those of its kind
   * @param deploymentId the deployment that it cannot outlive
   */
  record Document(String kind, String id, Optional<String> deploymentId, String json) {}

  /** Returns false if its id is taken, or its deployment does not exist. */
  boolean add(Document document);

  /** Returns false unless the stored one with this kind and id had the expected JSON. */
  boolean replace(String expectedJson, Document document);

  /** Returns false if there was none. */
  boolean remove(String kind, String id);

  Optional<Document> get(String kind, String id);

  /** Those with these ids, in any order. */
  default List<Document> getAll(String kind, List<String> ids) {
    return ids.stream().flatMap(id -> get(kind, id).stream()).toList();
  }

  /** In order of id. */
  List<Document> list(String kind);

  /** Removes those of a kind that the test picks. It need not hold them all in memory. */
  default void removeIf(String kind, Predicate<Document> test) {
    list(kind).stream().filter(test).forEach(each -> remove(kind, each.id()));
  }

  /** Tells these from a copy that was made with the database's own tools, under another name. */
  default String databaseName() {
    return "default";
  }

  /** The same documents, whose changes also store this, in a store that has a {@link Journal}. */
  default Documents with(Recording recording) {
    return this;
  }
}
