package dev.orrery.spi.storage;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.bundle.FileContent;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Content that never changes, by its digest: plans, schedules and blueprints' files. */
public interface Blobs {
  /** Stores the content, unless it is there already. */
  Digest put(byte[] content);

  Optional<byte[]> get(Digest digest);

  /** Stores each, and gives their digests in order. By default it holds each whole in memory. */
  default List<Digest> putFiles(List<FileContent> files) throws IOException {
    List<Digest> digests = new ArrayList<>();
    for (FileContent file : files) {
      try (InputStream content = file.open()) {
        digests.add(put(content.readAllBytes()));
      }
    }
    return digests;
  }

  /** As {@link #get}, for content that may be too large to hold. By default it holds it. */
  default Optional<FileContent> getFile(Digest digest) {
    return get(digest).map(FileContent::of);
  }
}
