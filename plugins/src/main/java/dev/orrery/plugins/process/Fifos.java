package dev.orrery.plugins.process;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** Named pipes, which Java can open but not make. */
final class Fifos {
  private Fifos() {}

  /** Opens both ends, which never waits for another process. */
  static RandomAccessFile open(Path fifo) throws IOException {
    return new RandomAccessFile(fifo.toFile(), "rw");
  }
}
