package dev.orrery.engine.store.journal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Reads a time in the form in which it is written, digit by digit. The JDK's parser, which gets any
 * other form, takes half as long as all the rest of an event.
 */
final class StoredInstantReader extends JsonDeserializer<Instant> {
  /** A time may end after the seconds, or after any digit of the fraction. Then comes a Z. */
  private static final String FORM = "0000-00-00T00:00:00.000000000";

  private static final int FRACTION = FORM.indexOf('.');

  @Override
  public Instant deserialize(JsonParser in, DeserializationContext context) throws IOException {
    if (in.hasToken(JsonToken.VALUE_STRING) && hasUsualForm(in.getText())) {
      try {
        return parse(in.getText());
      } catch (DateTimeException e) {
        // A leap second, or no time at all.
      }
    }
    return InstantDeserializer.INSTANT.deserialize(in, context);
  }

  private static boolean hasUsualForm(String text) {
    int end = text.length() - 1;
    boolean fits = end >= FRACTION && end <= FORM.length() && text.charAt(end) == 'Z';
    for (int i = 0; fits && i < end; i++) {
      char found = text.charAt(i);
      fits = FORM.charAt(i) == '0' ? found >= '0' && found <= '9' : found == FORM.charAt(i);
    }
    return fits;
  }

  private static Instant parse(String text) {
    return LocalDateTime.of(
            number(text, 0, 4),
            number(text, 5, 7),
            number(text, 8, 10),
            number(text, 11, 13),
            number(text, 14, 16),
            number(text, 17, FRACTION),
            number(text, FRACTION + 1, FORM.length()))
        .toInstant(ZoneOffset.UTC);
  }

  /** Digits that a short fraction leaves out count as zeros. */
  private static int number(String text, int from, int to) {
    int number = 0;
    for (int i = from; i < to; i++) {
      number = number * 10 + (i < text.length() - 1 ? text.charAt(i) - '0' : 0);
    }
    return number;
  }
}
