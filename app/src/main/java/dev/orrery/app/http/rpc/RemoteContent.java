package dev.orrery.app.http.rpc;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.app.support.Futures;
import dev.orrery.dsl.api.bundle.FileContent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Enumeration;
import java.util.Optional;

/** Content in a server's store, which comes in pieces so that neither end holds it whole. */
final class RemoteContent implements FileContent {
  static final int PIECE_BYTES = 2 << 20;

  private final RawStore store;
  private final Digest digest;
  private final byte[] start;

  private RemoteContent(RawStore store, Digest digest, byte[] start) {
    this.store = store;
    this.digest = digest;
    this.start = start;
  }

  static Optional<FileContent> find(RawStore store, Digest digest) {
    return Futures.await(store.content(digest))
        .map(start -> new RemoteContent(store, digest, start));
  }

  /** The server's end. */
  static byte[] pieceOf(FileContent file, long offset) {
    try {
      if (offset < 0 || (offset > 0 && offset > file.size())) {
        throw new Refusal(Refusal.Reason.INVALID, "the content has no byte " + offset);
      }
      try (InputStream content = file.openAt(offset)) {
        return content.readNBytes(PIECE_BYTES);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public long size() throws IOException {
    try (InputStream content = open()) {
      return content.transferTo(OutputStream.nullOutputStream());
    }
  }

  @Override
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  public InputStream open() {
    return new SequenceInputStream(
        new Enumeration<InputStream>() {
          private long offset;
          private boolean more = true;

          @Override
          public boolean hasMoreElements() {
            return more;
          }

          @Override
          public InputStream nextElement() {
            byte[] piece =
                offset == 0
                    ? start
                    : Futures.await(store.contentAt(digest, offset)).orElse(new byte[0]);
            offset += piece.length;
            more = piece.length == PIECE_BYTES;
            return new ByteArrayInputStream(piece);
          }
        });
  }
}
