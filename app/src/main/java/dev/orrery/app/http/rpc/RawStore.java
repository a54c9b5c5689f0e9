package dev.orrery.app.http.rpc;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.app.access.Role;
import dev.orrery.app.support.Futures;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Storage;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * The raw record, over which a client runs audits and imports by itself. Nothing in it is
 * decrypted.
 */
interface RawStore {
  CompletionStage<Void> readDeployment(String key, long afterPosition, Consumer<JournalRow> reader);

  CompletionStage<Void> readStream(String stream, long afterSequence, Consumer<JournalRow> reader);

  /** Whether the caller may ask for content, which is plans and files as they were written. */
  CompletionStage<Boolean> givesContent();

  /** Its start, of up to {@link RemoteContent#PIECE_BYTES}. */
  CompletionStage<Optional<byte[]>> content(Digest digest);

  /** The next such piece. */
  CompletionStage<Optional<byte[]>> contentAt(Digest digest, long offset);

  /** Its calls block. */
  record Local(Storage storage, Role caller) implements RawStore {
    @Override
    public CompletionStage<Boolean> givesContent() {
      return CompletableFuture.completedStage(caller.covers(Role.OPERATOR));
    }

    @Override
    public CompletionStage<Void> readDeployment(
        String key, long afterPosition, Consumer<JournalRow> reader) {
      if (key.length() != History.KEY_LENGTH) {
        throw new Refusal(Refusal.Reason.INVALID, "that is no deployment's key");
      }
      return CompletableFuture.runAsync(
          () -> storage.history().unchecked().readDeployment(key, afterPosition, reader),
          Runnable::run);
    }

    @Override
    public CompletionStage<Void> readStream(
        String stream, long afterSequence, Consumer<JournalRow> reader) {
      return CompletableFuture.runAsync(
          () -> storage.history().unchecked().readStream(stream, afterSequence, reader),
          Runnable::run);
    }

    @Override
    public CompletionStage<Optional<byte[]>> content(Digest digest) {
      return contentAt(digest, 0);
    }

    @Override
    public CompletionStage<Optional<byte[]>> contentAt(Digest digest, long offset) {
      return CompletableFuture.completedStage(
          storage.blobs().getFile(digest).map(file -> RemoteContent.pieceOf(file, offset)));
    }
  }

  /** The storage's ports, over a store. */
  record Ports(RawStore store) implements History, Blobs {
    @Override
    public void readDeployment(String key, long afterPosition, Consumer<JournalRow> reader) {
      Futures.await(store.readDeployment(key, afterPosition, reader));
    }

    @Override
    public void readStream(String stream, long afterSequence, Consumer<JournalRow> reader) {
      Futures.await(store.readStream(stream, afterSequence, reader));
    }

    @Override
    public Optional<byte[]> get(Digest digest) {
      return getFile(digest).map(FileContent::get);
    }

    @Override
    public Optional<FileContent> getFile(Digest digest) {
      return RemoteContent.find(store, digest);
    }

    @Override
    public Digest put(byte[] content) {
      throw new UnsupportedOperationException("only an engine writes to its store");
    }
  }
}
