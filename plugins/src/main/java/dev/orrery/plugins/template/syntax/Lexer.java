package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.ValueLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;

/** Cuts a template into tokens, and drops comments and the white space that a {@code -} asks. */
final class Lexer {
  private static final String SPACES = PythonStrings.SPACE + "*";
  private static final Pattern TAG = Pattern.compile("(\\{[{%#])([-+]?)");
  private static final Pattern RAW = Pattern.compile(SPACES + "raw" + SPACES + "(-?)%}");
  private static final Pattern END_OF_RAW =
      Pattern.compile("\\{%([-+]?)" + SPACES + "endraw" + SPACES + "([-+]?)%}");
  private static final Pattern END_OF_COMMENT = Pattern.compile("(-?)#}");
  private static final Pattern WORD =
      Pattern.compile(
          ("(?<float>(?<!\\.)D(?:(?:\\.D)?[eE][+-]?D|\\.D))"
                      + "|(?<integer>0[bB](?:_?[01])++|0[oO](?:_?[0-7])++|0[xX](?:_?[0-9a-fA-F])++"
                      + "|[1-9](?:_?[0-9])*+|0(?:_?0)*+)")
                  .replace("D", "[0-9](?:_?[0-9])*+")
              + "|(?<name>[\\p{L}_][\\p{L}\\p{N}\\p{M}_]*+)"
              + "|//|\\*\\*|[=!<>]=|[-+*/%~\\[\\](){}<>=.:|,]");

  private final String source;
  private final List<Token> tokens = new ArrayList<>();
  private int position;
  private int line = 1;

  private Lexer(String source) {
    this.source = source;
  }

  static List<Token> tokens(String template) {
    String source = template.replace("\r\n", "\n").replace('\r', '\n');
    return new Lexer(Strings.CS.removeEnd(source, "\n")).read();
  }

  private List<Token> read() {
    for (Matcher tag = TAG.matcher(source); tag.find(position); ) {
      text(tag.start(), tag.group(2));
      moveTo(tag.end());
      switch (tag.group(1)) {
        case "{#" -> comment();
        case "{{" -> tag("{{", "}}");
        default -> statement();
      }
    }
    text(source.length(), "");
    tokens.add(new Token(Token.Kind.END, "", line));
    return tokens;
  }

  private void text(int end, String sign) {
    String text = source.substring(position, end);
    String kept = sign.equals("-") ? PythonStrings.stripEnd(text, PythonStrings::isSpace) : text;
    if (!kept.isEmpty()) {
      tokens.add(new Token(Token.Kind.TEXT, kept, line));
    }
    moveTo(end);
  }

  private void comment() {
    Matcher end = find(END_OF_COMMENT, "the comment is not closed with '#}'");
    close(end.end(), end.group(1));
  }

  private void statement() {
    Matcher raw = RAW.matcher(source).region(position, source.length());
    if (!raw.lookingAt()) {
      tag("{%", "%}");
      return;
    }
    close(raw.end(), raw.group(1));
    Matcher end = find(END_OF_RAW, "'raw' is not closed with 'endraw'");
    text(end.start(), end.group(1));
    close(end.end(), end.group(2));
  }

  private void tag(String opening, String closing) {
    Token start = new Token(Token.Kind.SYMBOL, opening, line);
    tokens.add(start);
    Matcher word = WORD.matcher(source).useTransparentBounds(true);
    // Within brackets, as in {{ {'a': {'b': 1}} }}, nothing closes the tag.
    int brackets = 0;
    for (skipSpace(); position < source.length(); skipSpace()) {
      char next = source.charAt(position);
      String sign = next == '-' || (next == '+' && closing.equals("%}")) ? "" + next : "";
      if (brackets <= 0 && source.startsWith(closing, position + sign.length())) {
        tokens.add(new Token(Token.Kind.SYMBOL, closing, line));
        close(position + sign.length() + closing.length(), sign);
        return;
      } else if (next == '"' || next == '\'') {
        string(next);
      } else {
        word(word);
        brackets += "([{".indexOf(next) >= 0 ? 1 : ")]}".indexOf(next) >= 0 ? -1 : 0;
      }
    }
    throw new TemplateException(
        start.line(), "'%s', or a bracket after it, is not closed".formatted(opening));
  }

  private void word(Matcher word) {
    if (!word.region(position, source.length()).lookingAt()) {
      throw new TemplateException(
          line, "unexpected '%s'".formatted(Character.toString(source.codePointAt(position))));
    }
    Token.Kind kind = Token.Kind.SYMBOL;
    if (word.start("name") >= 0) {
      kind = Token.Kind.NAME;
    } else if (word.start("integer") >= 0) {
      kind = Token.Kind.INTEGER;
    } else if (word.start("float") >= 0) {
      kind = Token.Kind.FLOAT;
    }
    tokens.add(new Token(kind, word.group(), line));
    moveTo(word.end());
  }

  private void string(char quote) {
    int end = position + 1;
    while (end < source.length() && source.charAt(end) != quote) {
      end += source.charAt(end) == '\\' ? 2 : 1;
    }
    if (end >= source.length()) {
      throw new TemplateException(line, "the string is not closed");
    }
    String text = StringLiteral.unescape(source.substring(position + 1, end), line);
    tokens.add(new Token(Token.Kind.STRING, text, line));
    moveTo(end + 1);
  }

  private Matcher find(Pattern pattern, String otherwise) {
    Matcher matcher = pattern.matcher(source);
    if (!matcher.find(position)) {
      throw new TemplateException(line, otherwise);
    }
    return matcher;
  }

  private void close(int end, String sign) {
    moveTo(end);
    if (sign.equals("-")) {
      skipSpace();
    }
  }

  private void skipSpace() {
    while (position < source.length() && PythonStrings.isSpace(source.charAt(position))) {
      moveTo(position + 1);
    }
  }

  private void moveTo(int end) {
    if (tokens.size() > ValueLimits.TOKENS) {
      throw new TemplateException(line, "the template has too many tags for this heap; raise -Xmx");
    }
    for (; position < end; position++) {
      line += source.charAt(position) == '\n' ? 1 : 0;
    }
  }
}
