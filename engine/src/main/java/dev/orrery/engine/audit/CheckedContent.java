package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.Blobs;
import java.util.Collections;
import java.util.Set;

/** The content that a verification reads. What many histories share is hashed and decoded once. */
public final class CheckedContent {
  private static final int REMEMBERED = 50_000;

  private final ContentStore contents;
  private final Set<Digest> intact = Collections.newSetFromMap(new LruMap<>(REMEMBERED));

  public CheckedContent(Blobs blobs) {
    contents = new ContentStore(blobs);
  }

  ContentStore contents() {
    return contents;
  }

  void check(Digest digest) {
    if (!intact.contains(digest)) {
      contents.verify(digest);
    }
    intact.add(digest);
  }
}
