package dev.orrery.engine.folder;

/**
 * One state of a stored folder.
 *
 * @param writer the copy on disk that has stored it, and that alone may store the next
 */
record Revision(String writer, long number) {
  static Revision parse(String text) {
    int colon = text.indexOf(':');
    return new Revision(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
  }

  Revision next() {
    return new Revision(writer, number + 1);
  }

  String text() {
    return writer + ":" + number;
  }
}
