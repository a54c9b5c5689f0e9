package dev.orrery.persistence.folder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line that ends each chunk of H2's file. A chunk is what one commit writes, in whole blocks.
 * H2 checksums only this line, and ignores what follows that checksum. So there is room for one of
 * the whole chunk, which is written with it, and which other H2 clients do not mind.
 *
 * @param start what the chunk begins with
 * @param checksum a CRC-32C of all before this line; absent unless Orrery wrote the chunk
 */
record ChunkFooter(String start, int blocks, Optional<Integer> checksum) {
  static final int BYTES = 128;

  private static final String MARK = "chunk:";
  private static final String FIELD = ",crc32c:";
  private static final Pattern FORM =
      Pattern.compile(
          "(%s\\p{XDigit}+,)len:(\\p{XDigit}{1,7}),version:\\p{XDigit}+,fletcher:\\p{XDigit}+(?:%s(\\p{XDigit}{8}))? *\n"
              .formatted(MARK, FIELD));

  /** The one that these bytes end with, if any. */
  static Optional<ChunkFooter> ending(ByteBuffer bytes) {
    Matcher found = FORM.matcher(lastLineOf(bytes));
    if (!found.matches()) {
      return Optional.empty();
    }
    Optional<Integer> sum = Optional.ofNullable(found.group(3)).map(HexFormat::fromHexDigits);
    return Optional.of(
        new ChunkFooter(found.group(1), HexFormat.fromHexDigits(found.group(2)), sum));
  }

  /** Adds the checksum to a whole chunk, and leaves any other bytes as they are. */
  static void addChecksum(ByteBuffer bytes) {
    if (beginsChunk(bytes) && ending(bytes).filter(it -> it.checksum.isEmpty()).isPresent()) {
      int footer = bytes.limit() - BYTES;
      int sum = CheckedChannel.sumOf(bytes.duplicate().limit(footer));
      String field = FIELD + HexFormat.of().toHexDigits(sum);
      bytes.put(footer + lastLineOf(bytes).indexOf(' '), field.getBytes(ISO_8859_1));
    }
  }

  /** Whether the bytes begin as a chunk's first and last lines do, which no page does. */
  static boolean beginsChunk(ByteBuffer bytes) {
    return begins(bytes, MARK);
  }

  /** Whether the bytes begin this footer's chunk. */
  boolean follows(ByteBuffer bytes) {
    return begins(bytes, start);
  }

  private static boolean begins(ByteBuffer bytes, String text) {
    return bytes.remaining() >= text.length()
        && textOf(bytes, bytes.position(), text.length()).equals(text);
  }

  private static String lastLineOf(ByteBuffer bytes) {
    return bytes.remaining() < BYTES ? "" : textOf(bytes, bytes.limit() - BYTES, BYTES);
  }

  private static String textOf(ByteBuffer bytes, int at, int length) {
    byte[] text = new byte[length];
    bytes.get(at, text);
    return new String(text, ISO_8859_1);
  }
}
