package dev.orrery.engine.folder;

/**
 * One state of a stored folder.
 *
 * @param writer the copy on disk that has stored it, and that alone may store the next
 */
record FolderRevision(String writer, long number) {
  static FolderRevision parse(String text) {
    int colon = text.indexOf(':');
    return new FolderRevision(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
  }

  FolderRevision next() {
    return new FolderRevision(writer, number + 1);
  }

  String text() {
    return writer + ":" + number;
  }
}
