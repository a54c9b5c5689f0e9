package dev.orrery.engine.store.content;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.bundle.FileContent;
import java.io.IOException;
import java.io.InputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.function.Supplier;
import org.apache.commons.io.input.ProxyInputStream;

/** Stored content, whose stream fails in place of ending if it does not fit the digest. */
record StoredFile(Digest digest, boolean isExecutable, Supplier<FileContent> unchecked)
    implements FileContent {
  @Override
  public long size() throws IOException {
    return unchecked.get().size();
  }

  @Override
  public InputStream open() throws IOException {
    MessageDigest hash = Digest.newHash();
    return new ProxyInputStream(new DigestInputStream(unchecked.get().open(), hash)) {
      private boolean fits;

      @Override
      protected void afterRead(int count) {
        if (count < 0 && !fits) {
          fits = Digest.of(hash).equals(digest);
          if (!fits) {
            throw ContentStore.damaged(digest);
          }
        }
      }
    };
  }
}
