package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.persistence.database.Database;
import dev.orrery.spi.storage.Blobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The table {@code blob_parts}. Content is stored when its part 0 is. */
record SqlBlobs(Database database) implements Blobs {

  @Override
  public Digest put(byte[] content) {
    try {
      return putFiles(List.of(FileContent.of(content))).get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<Digest> putFiles(List<FileContent> files) throws IOException {
    BlobWriter writer = new BlobWriter(database);
    List<Digest> digests = new ArrayList<>();
    for (FileContent file : files) {
      digests.add(writer.add(file));
    }
    writer.flush();
    return digests;
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    return getFile(digest).map(FileContent::get);
  }

  @Override
  public Optional<FileContent> getFile(Digest digest) {
    return BlobReader.find(database, digest);
  }
}
