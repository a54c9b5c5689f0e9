package dev.orrery.api.list;

import dev.orrery.api.audit.Act;
import org.apache.commons.lang3.StringUtils;

/**
 * An act in the list of the record.
 *
 * @param position in the journal
 * @param user its author, or the user in whose name a schedule made it
 */
public record ListedAct(long position, Act act, String user) {
  /** The position as a text that sorts as the number does. */
  public static String textOf(long position) {
    return StringUtils.leftPad(Long.toString(position), 19, '0');
  }
}
