package dev.orrery.engine.simulation;

import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Listing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The documents of a {@link MemoryStorage}. */
final class MemoryDocuments implements Documents {
  private final Map<String, Document> byKey = new TreeMap<>();
  private final Catalog catalog;

  MemoryDocuments(Catalog catalog) {
    this.catalog = catalog;
  }

  void copyFrom(MemoryDocuments other) {
    byKey.putAll(other.byKey);
  }

  void apply(Listing listing) {
    if (listing instanceof Listing.AddDocument add) {
      add(add.document());
    } else if (listing instanceof Listing.RemoveDeployment remove) {
      byKey.values().removeIf(each -> each.deploymentId().equals(Optional.of(remove.id())));
    }
  }

  @Override
  public boolean add(Document document) {
    return document.deploymentId().map(id -> catalog.deployment(id).isPresent()).orElse(true)
        && byKey.putIfAbsent(document.kind() + "/" + document.id(), document) == null;
  }

  @Override
  public boolean replace(String expectedJson, Document document) {
    return get(document.kind(), document.id())
        .filter(was -> was.json().equals(expectedJson))
        .map(was -> byKey.replace(was.kind() + "/" + was.id(), was, document))
        .orElse(false);
  }

  @Override
  public boolean remove(String kind, String id) {
    return byKey.remove(kind + "/" + id) != null;
  }

  @Override
  public Optional<Document> get(String kind, String id) {
    return Optional.ofNullable(byKey.get(kind + "/" + id));
  }

  @Override
  public List<Document> list(String kind) {
    return byKey.values().stream().filter(each -> each.kind().equals(kind)).toList();
  }
}
