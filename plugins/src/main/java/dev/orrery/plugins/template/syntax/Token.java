package dev.orrery.plugins.template.syntax;

/**
 * A piece of a template.
 *
 * @param text as it is written; of a string, what it stands for
 */
record Token(Kind kind, String text, int line) {
  enum Kind {
    /** What stands between tags. */
    TEXT,
    NAME,
    STRING,
    INTEGER,
    FLOAT,
    /** An operator, a bracket, or the start or end of a tag. */
    SYMBOL,
    END
  }

  /** Whether it is this name or symbol. */
  boolean is(String word) {
    return (kind == Kind.NAME || kind == Kind.SYMBOL) && text.equals(word);
  }

  String describe() {
    return switch (kind) {
      case TEXT -> "text";
      case STRING -> "a string";
      case END -> "the end of the template";
      default -> "'" + text + "'";
    };
  }
}
