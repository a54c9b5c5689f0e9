package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.value.TemplateException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The tokens that a parser has yet to read. */
final class TokenStream {
  private static final int DEEPEST = 100;

  private final List<Token> tokens;
  private int position;
  private int depth;

  TokenStream(List<Token> tokens) {
    this.tokens = tokens;
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }

  Token next() {
    Token token = peek();
    position++;
    return token;
  }

  boolean at(String word) {
    return peek().is(word);
  }

  boolean at(Token.Kind kind) {
    return peek().kind() == kind;
  }

  boolean atAny(Collection<String> words) {
    return words.contains(peek().text()) && at(peek().text());
  }

  /** Reads the name or symbol if it comes next. */
  boolean take(String word) {
    boolean found = at(word);
    position += found ? 1 : 0;
    return found;
  }

  void expect(String word) {
    if (!take(word)) {
      throw expected("'" + word + "'");
    }
  }

  String name() {
    if (!at(Token.Kind.NAME)) {
      throw expected("a name");
    }
    return next().text();
  }

  /** Reads items with commas between them, and perhaps after them, and then the closing symbol. */
  void eachUntil(String closing, Runnable item) {
    while (!at(closing)) {
      item.run();
      if (!take(",")) {
        break;
      }
    }
    expect(closing);
  }

  /** Reads one item, or with commas several, which it joins. A last comma may precede an end. */
  <T> T oneOrSeveral(Supplier<T> item, Set<String> ends, Function<List<T>, T> join) {
    T first = item.get();
    if (!at(",")) {
      return first;
    }
    List<T> items = new ArrayList<>(List.of(first));
    while (take(",") && !atAny(ends)) {
      items.add(item.get());
    }
    return join.apply(items);
  }

  /** Reads something that stands inside another of its kind. */
  <T> T nested(Supplier<T> reader) {
    if (++depth > DEEPEST) {
      throw error("tags and brackets may be nested at most %d deep".formatted(DEEPEST));
    }
    T read = reader.get();
    depth--;
    return read;
  }

  TemplateException expected(String what) {
    return error("expected %s, but found %s".formatted(what, peek().describe()));
  }

  TemplateException error(String reason) {
    return new TemplateException(peek().line(), reason);
  }
}
