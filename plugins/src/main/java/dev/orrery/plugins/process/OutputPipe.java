package dev.orrery.plugins.process;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;

/**
 * The FIFO that carries one output stream of a launcher's jobs. A file would grow without bound,
 * and {@code echo > /dev/stderr} would empty it.
 */
final class OutputPipe implements Closeable {
  private final Path fifo;
  private final FileChannel reader;
  private final ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);

  OutputPipe(Path fifo) throws IOException {
    this.fifo = fifo;
    try (RandomAccessFile unused = Fifos.open(fifo)) {
      reader = FileChannel.open(fifo);
    }
  }

  /** Starts to read for a job that is about to start. */
  Reading read(Executor threads, LineSplitter lines) throws IOException {
    return new Reading(threads, lines);
  }

  /** False once a job has left a writer behind, whose lines must not reach a later job's log. */
  boolean isReusable() {
    return reader.isOpen();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** The output of one job. */
  final class Reading {
    // Holds off end of file until the job has come and gone.
    private final RandomAccessFile standIn = Fifos.open(fifo);
    private final CompletableFuture<Void> done = new CompletableFuture<>();

    private Reading(Executor threads, LineSplitter lines) throws IOException {
      threads.execute(() -> pump(lines));
    }

    private void pump(LineSplitter lines) {
      try {
        try {
          while (reader.read(buffer.clear()) >= 0) {
            lines.add(buffer.array(), buffer.position());
          }
        } catch (ClosedChannelException writerLeftBehind) {
          readWhatIsThere(lines);
        }
        lines.finish();
        done.complete(null);
      } catch (IOException | RuntimeException e) {
        done.completeExceptionally(e);
      }
    }

    private void readWhatIsThere(LineSplitter lines) throws IOException {
      try (RandomAccessFile pipe = Fifos.open(fifo);
          FileInputStream in = new FileInputStream(pipe.getFD())) {
        byte[] rest = new byte[in.available()];
        lines.add(rest, Math.max(0, in.read(rest)));
      }
    }

    /** Says that the job has ended. */
    void release() throws IOException {
      standIn.close();
    }

    /** Returns when all that the job wrote has been passed on. Writers get until the deadline. */
    void finish(long deadline) throws IOException {
      release();
      try {
        done.get(deadline - System.nanoTime(), NANOSECONDS);
        return;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (TimeoutException | ExecutionException e) {
        // Either way the pipe is of no further use.
      }
      reader.close();
      done.exceptionally(lostOutput -> null).join();
    }
  }
}
