package dev.orrery.engine.read.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.engine.store.journal.StoredJson;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32;

/**
 * A snapshot's stored form: a checksum, then the records as JSON. The checksum covers the records'
 * shapes too, so a snapshot of an Orrery whose states differ fails it, as a damaged one does.
 */
final class SnapshotCodec {
  private static final byte[] SHAPES = shapes();

  private SnapshotCodec() {}

  static byte[] encode(ReplaySnapshot snapshot) {
    byte[] json = StoredJson.write(snapshot);
    return ByteBuffer.allocate(Long.BYTES + json.length).putLong(checksum(json)).put(json).array();
  }

  /**
   * Reads what this Orrery encoded.
   *
   * @throws IllegalArgumentException if the content is anything else
   */
  static ReplaySnapshot decode(byte[] content) {
    if (content.length > Long.BYTES) {
      byte[] json = Arrays.copyOfRange(content, Long.BYTES, content.length);
      if (ByteBuffer.wrap(content).getLong() == checksum(json)) {
        return StoredJson.read(json, ReplaySnapshot.class);
      }
    }
    throw new IllegalArgumentException("it is damaged, or from another version of Orrery");
  }

  private static long checksum(byte[] json) {
    CRC32 sum = new CRC32();
    sum.update(SHAPES);
    sum.update(json);
    return sum.getValue();
  }

  private static byte[] shapes() {
    Set<String> found = new TreeSet<>();
    describe(ReplaySnapshot.class, found);
    return String.join("\n", found).getBytes(UTF_8);
  }

  private static void describe(Type type, Set<String> found) {
    if (type instanceof ParameterizedType generic) {
      describe(generic.getRawType(), found);
      Arrays.stream(generic.getActualTypeArguments()).forEach(each -> describe(each, found));
    } else if (type instanceof Class<?> plain && found.add(plain.getName())) {
      if (plain.isSealed()) {
        Arrays.stream(plain.getPermittedSubclasses()).forEach(each -> describe(each, found));
      } else if (plain.isRecord()) {
        for (RecordComponent part : plain.getRecordComponents()) {
          Type partType = part.getGenericType();
          found.add(String.join(" ", plain.getName(), part.getName(), partType.getTypeName()));
          describe(partType, found);
        }
      }
    }
  }
}
