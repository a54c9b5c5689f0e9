package dev.orrery.spi.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.spi.storage.Documents.Document;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The {@link Documents} of one kind, as records. The names of a record's fields are its stored
 * form.
 *
 * @param deploymentOf gives the deployment that a record cannot outlive
 */
public record Register<T>(
    Documents documents,
    String kind,
    Class<T> type,
    Function<T, String> idOf,
    Function<T, Optional<String>> deploymentOf) {

  /** For records that belong to no deployment. */
  public Register(Documents documents, String kind, Class<T> type, Function<T, String> idOf) {
    this(documents, kind, type, idOf, any -> Optional.empty());
  }

  /** See {@link Documents#with}. */
  public Register<T> with(Recording recording) {
    return new Register<>(documents.with(recording), kind, type, idOf, deploymentOf);
  }

  /** Returns false if its id is taken, or its deployment does not exist. */
  public boolean add(T item) {
    return documents.add(documentOf(item));
  }

  /** Changes a record, again if someone else has meanwhile. It gives none if there is none. */
  public Optional<T> change(String id, UnaryOperator<T> change) {
    while (true) {
      Optional<Document> before = documents.get(kind, id);
      Optional<T> after = before.map(this::read).map(change);
      if (after.isEmpty()
          || documents.replace(before.orElseThrow().json(), documentOf(after.get()))) {
        return after;
      }
    }
  }

  /** Returns false if there was none. */
  public boolean remove(String id) {
    return documents.remove(kind, id);
  }

  public Optional<T> get(String id) {
    return documents.get(kind, id).map(this::read);
  }

  /** In order of id. */
  public List<T> all() {
    return documents.list(kind).stream().map(this::read).toList();
  }

  public Document documentOf(T item) {
    return new Document(
        kind,
        idOf.apply(item),
        deploymentOf.apply(item),
        new String(StoredJson.write(item), UTF_8));
  }

  private T read(Document document) {
    return StoredJson.read(document.json(), type);
  }
}
