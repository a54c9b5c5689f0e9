package dev.orrery.app.terminal;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Makes text harmless to a terminal. */
public final class PrintableText {
  /** Scripts colour their output, which reads best with the codes gone. */
  private static final Pattern STYLE = Pattern.compile("\033\\[[0-9;]*[mK]");

  private PrintableText() {}

  /** The text with its line breaks and tabs, and any other control character spelled out. */
  public static String lines(String text) {
    String plain = text.indexOf('\033') < 0 ? text : STYLE.matcher(text).replaceAll("");
    return json(plain.replace("\r\n", "\n"));
  }

  /** The same on one line. */
  public static String line(String text) {
    return lines(text).replace("\n", "\\n").replace('\t', ' ');
  }

  /**
   * The same JSON value. Such characters can stand only in its strings, where this escape holds.
   */
  static String json(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != '\n' && c != '\t' && (Character.isISOControl(c) || reordersText(c))) {
        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  private static boolean reordersText(char c) {
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  }
}
