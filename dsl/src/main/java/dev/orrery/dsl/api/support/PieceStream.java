package dev.orrery.dsl.api.support;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.function.IntFunction;

/** Content that is fetched one piece at a time, as it is read. */
public final class PieceStream extends SequenceInputStream {
  /** The pieces are numbered from 0. The first that is shorter than the full size is the last. */
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
  public PieceStream(int fullSize, IntFunction<byte[]> pieces) {
    super(
        new Enumeration<InputStream>() {
          private int next;
          private boolean more = true;

          @Override
          public boolean hasMoreElements() {
            return more;
          }

          @Override
          public InputStream nextElement() {
            byte[] piece = pieces.apply(next++);
            more = piece.length == fullSize;
            return new ByteArrayInputStream(piece);
          }
        });
  }

  /** The inherited one would fetch every piece that is left, to close it. */
  @Override
  public void close() {}
}
