package dev.orrery.persistence.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Refusal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A table's column {@code checksum}: a CRC-32C of these columns. A row that format 1 wrote has
 * none.
 *
 * @param keys how many of the first columns name a row
 */
public record RowChecksum(String table, int keys, List<String> columns) {
  /** The values stand in the order of the columns. */
  public int of(@Nullable Object... values) {
    CRC32C sum = new CRC32C();
    ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    for (Object value : values) {
      byte[] bytes = bytesOf(value);
      sum.update(length.putInt(0, value == null ? -1 : bytes.length).array());
      sum.update(bytes);
    }
    return (int) sum.getValue();
  }

  /** A text counts as {@link SqlConnection} stores it. */
  private static byte[] bytesOf(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    return value == null ? new byte[0] : value.toString().replace('\0', '\u2400').getBytes(UTF_8);
  }

  /** The same reader, which first checks each row. */
  public <T> SqlConnection.RowReader<T> checking(SqlConnection.RowReader<T> reader) {
    return row -> {
      verify(row);
      return reader.read(row);
    };
  }

  public void verify(ResultSet row) throws SQLException {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getObject(columns.get(i));
    }
    verify(row.getObject("checksum"), values);
  }

  /** For values that have been read already. */
  public void verify(@Nullable Object stored, @Nullable Object[] values) {
    if (stored != null && !stored.equals(of(values))) {
      List<String> key = new ArrayList<>();
      for (int i = 0; i < keys; i++) {
        key.add(columns.get(i) + " '" + values[i] + "'");
      }
      throw new Refusal(
          Refusal.Reason.DAMAGED,
          "the store is damaged: the row of %s with %s does not fit its checksum; restore a backup to a new store"
              .formatted(table, String.join(", ", key)));
    }
  }
}
