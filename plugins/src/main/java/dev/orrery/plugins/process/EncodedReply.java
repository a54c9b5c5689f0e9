package dev.orrery.plugins.process;

import dev.orrery.plugins.ctx.CtxReply;
import dev.orrery.plugins.ctx.ResourceFile;
import dev.orrery.plugins.text.Utf8;
import java.util.Arrays;
import java.util.Optional;

/**
 * A reply as a {@code ctx} client reads it; {@link CtxEndpoint} has the protocol.
 *
 * @param line is ASCII
 * @param file the content of the call's reply file, if it has one
 */
public record EncodedReply(String line, Optional<ResourceFile> file) implements AutoCloseable {
  // Escaped, this much still fits in the smallest pipe, so that a reply never waits for its client.
  private static final int LONGEST_TEXT = 3000;
  // Shells read a FIFO byte by byte; above this, starting cat is faster.
  private static final int LONGEST_PRINT = 1000;

  /** Has the listener answer a request, whose words each end in NUL. */
  public static EncodedReply to(byte[] request, JobListener listener) throws InterruptedException {
    String[] words = Utf8.decode(request).split("\0", -1);
    return of(listener.call(Arrays.asList(words).subList(0, words.length - 1)));
  }

  static EncodedReply of(CtxReply reply) {
    if (reply instanceof CtxReply.Fail fail) {
      return new EncodedReply("fail " + escaped(Utf8.encode(fail.message())), Optional.empty());
    } else if (reply instanceof CtxReply.Save save) {
      return new EncodedReply(
          "save " + escaped(Utf8.encode(save.path())), Optional.of(save.file()));
    }
    byte[] output = ((CtxReply.Print) reply).output();
    return output.length <= LONGEST_PRINT
        ? new EncodedReply("print " + escaped(output), Optional.empty())
        : new EncodedReply("file ", Optional.of(ResourceFile.of(output)));
  }

  @Override
  public void close() {
    file.ifPresent(ResourceFile::close);
  }

  private static String escaped(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < Math.min(bytes.length, LONGEST_TEXT); i++) {
      int b = Byte.toUnsignedInt(bytes[i]);
      if (b >= ' ' && b <= '~' && b != '\\') {
        text.append((char) b);
      } else {
        text.append("\\0").append(b >> 6).append((b >> 3) & 7).append(b & 7);
      }
    }
    return text.toString();
  }
}
