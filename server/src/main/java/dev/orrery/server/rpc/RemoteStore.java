package dev.orrery.server.rpc;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.support.PieceStream;
import dev.orrery.rest.cloudify.CloudifyApi;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * A server's journal and content, over which a client runs audits and imports by itself. Nothing in
 * them is decrypted. Content comes in pieces, so that neither end holds it whole.
 */
record RemoteStore(RpcClient client) implements History, Blobs {
  private static final int PIECE_BYTES = 2 << 20;

  /** Whether the user may ask for content. */
  boolean givesContent() {
    return client.call("store/givesContent", Boolean.class);
  }

  /** The rules by which the server masks values. */
  Secrecy secrecy() {
    return CloudifyApi.secrecyOf(client.call("store/sensitiveNames", String.class));
  }

  @Override
  public void readDeployment(String key, long afterPosition, Consumer<JournalRow> reader) {
    client.stream("store/readDeployment", JournalRow.class, reader, key, afterPosition);
  }

  @Override
  public void readStream(String stream, long afterSequence, Consumer<JournalRow> reader) {
    client.stream("store/readStream", JournalRow.class, reader, stream, afterSequence);
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    return getFile(digest).map(FileContent::get);
  }

  @Override
  public Optional<FileContent> getFile(Digest digest) {
    IntFunction<byte[]> later =
        index -> piece(digest, (long) index * PIECE_BYTES).orElse(new byte[0]);
    return piece(digest, 0)
        .map(first -> new Content(index -> index == 0 ? first : later.apply(index)));
  }

  @Override
  public Digest put(byte[] content) {
    throw new UnsupportedOperationException("only an engine writes to its store");
  }

  private Optional<byte[]> piece(Digest digest, long offset) {
    return Optional.ofNullable(client.call("store/content", byte[].class, digest, offset));
  }

  /** The server's end. */
  static byte[] pieceOf(FileContent file, long offset) {
    try {
      if (offset < 0 || (offset > 0 && offset > file.size())) {
        throw Refusal.invalid("the content has no byte " + offset);
      }
      try (InputStream content = file.openAt(offset)) {
        return content.readNBytes(PIECE_BYTES);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Content(IntFunction<byte[]> pieces) implements FileContent {
    @Override
    public long size() throws IOException {
      try (InputStream content = open()) {
        return content.transferTo(OutputStream.nullOutputStream());
      }
    }

    @Override
    public InputStream open() {
      return new PieceStream(PIECE_BYTES, pieces);
    }
  }
}
