package dev.orrery.dsl.api.bundle;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.apache.commons.compress.utils.BoundedSeekableByteChannelInputStream;

/** Copies of files, in one temporary file that has no name, so that nothing can leave it behind. */
final class SpooledFiles implements Closeable {
  private final FileChannel channel;

  SpooledFiles() throws IOException {
    channel =
        FileChannel.open(Files.createTempFile("orrery-plugin-", ""), READ, WRITE, DELETE_ON_CLOSE);
  }

  /** No copy may be read until the last has been added. */
  FileContent add(FileContent file) throws IOException {
    long start = channel.position();
    try (InputStream content = file.open()) {
      long size = content.transferTo(Channels.newOutputStream(channel));
      return new Copy(channel, start, size, file.isExecutable());
    }
  }

  private record Copy(FileChannel channel, long start, long size, boolean isExecutable)
      implements FileContent {
    @Override
    public InputStream open() {
      return new BoundedSeekableByteChannelInputStream(start, size, channel);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
