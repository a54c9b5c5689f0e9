package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.tree.AssignmentTarget;
import dev.orrery.plugins.template.tree.JinjaExpression;
import dev.orrery.plugins.template.tree.Macro;
import dev.orrery.plugins.template.tree.ScopedBody;
import dev.orrery.plugins.template.tree.Statement;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Parses a template's statements. */
public final class StatementParser {
  private static final Set<String> EXTRAS = Set.of("caller", "varargs", "kwargs");

  private final TokenStream tokens;
  private final NameUsage names = new NameUsage();
  private final ExpressionParser expressions;
  private final TargetParser targets;
  private final Set<String> blocks = new HashSet<>();

  private StatementParser(String template) {
    tokens = new TokenStream(Lexer.tokens(template));
    expressions = new ExpressionParser(tokens, names);
    targets = new TargetParser(tokens, names);
  }

  public static ScopedBody parse(String template) {
    StatementParser parser = new StatementParser(template);
    ScopedBody body = parser.names.scope(Stream.empty(), () -> parser.statements(List.of()));
    parser.names.refuseUnknown();
    return body;
  }

  /** Reads up to the name of one of these tags, or to the end of the template. */
  private List<Statement> statements(List<String> ends) {
    List<Statement> statements = new ArrayList<>();
    while (!tokens.at(Token.Kind.END)) {
      Token token = tokens.next();
      if (token.kind() == Token.Kind.TEXT) {
        statements.add(
            new Statement.Print(token.line(), new JinjaExpression.Literal(token.text())));
      } else if (token.is("{{")) {
        statements.add(new Statement.Print(token.line(), value()));
        tokens.expect("}}");
      } else if (tokens.atAny(ends)) {
        break;
      } else {
        statements.add(tokens.nested(() -> statement(ends)));
        tokens.expect("%}");
      }
    }
    return statements;
  }

  /** Ends the opening tag, and reads up to the name of the closing one or of one in between. */
  private List<Statement> inside(Token opening, String... between) {
    tokens.take(":");
    tokens.expect("%}");
    String closing = "end" + opening.text();
    List<Statement> statements =
        statements(Stream.concat(Stream.of(between), Stream.of(closing)).toList());
    if (tokens.at(Token.Kind.END)) {
      throw new TemplateException(
          opening.line(), "'%s' is not closed with '%s'".formatted(opening.text(), closing));
    }
    return statements;
  }

  /** The rest of a statement, with its closing tag, as a scope with these variables. */
  private ScopedBody body(Token opening, Stream<String> given) {
    ScopedBody body = names.scope(given, () -> inside(opening));
    tokens.next();
    return body;
  }

  private Statement statement(List<String> ends) {
    Token tag = tokens.peek();
    return switch (tokens.name()) {
      case "if" -> names.conditionally(() -> conditional(tag, tag.line()));
      case "for" -> loop(tag);
      case "set" -> assignment(tag);
      case "with" -> with(tag);
      case "filter" -> capture(tag, Optional.empty());
      case "macro" -> definition(tag);
      case "call" -> call(tag);
      case "block" -> block(tag);
      case "autoescape" -> autoescape(tag);
      case "print" -> print(tag);
      case "include", "import", "from", "extends" -> load(tag);
      default -> throw unknown(tag, ends);
    };
  }

  private static TemplateException unknown(Token tag, List<String> ends) {
    String advice =
        switch (tag.text()) {
          case "do" -> "; write {% set _ = ... %}";
          case "break", "continue" -> "; give the loop a condition: {% for a in b if c %}";
          default -> ends.isEmpty() ? "" : "; expected '" + String.join("' or '", ends) + "'";
        };
    return new TemplateException(tag.line(), "unknown tag '" + tag.text() + "'" + advice);
  }

  private JinjaExpression value() {
    return expressions.tuple(expressions::expression);
  }

  private Statement print(Token tag) {
    List<JinjaExpression> parts = new ArrayList<>();
    do {
      parts.add(expressions.expression());
    } while (tokens.take(","));
    return new Statement.Print(tag.line(), ExpressionParser.joined(parts));
  }

  private Statement conditional(Token tag, int line) {
    JinjaExpression condition = expressions.tuple(expressions::or);
    List<Statement> then = inside(tag, "elif", "else");
    Token next = tokens.next();
    List<Statement> otherwise = List.of();
    if (next.is("elif")) {
      otherwise = List.of(conditional(tag, next.line()));
    } else if (next.is("else")) {
      otherwise = inside(tag);
      tokens.next();
    }
    return new Statement.If(line, condition, then, otherwise);
  }

  private Statement loop(Token tag) {
    AssignmentTarget target = targets.target(false);
    if (target.names().anyMatch("loop"::equals)) {
      throw tokens.error("the variable of a loop cannot be named 'loop'");
    }
    tokens.expect("in");
    JinjaExpression items = expressions.tuple(expressions::or);
    Optional<JinjaExpression> condition =
        tokens.take("if") ? Optional.of(names.apart(expressions::expression)) : Optional.empty();
    boolean recursive = tokens.take("recursive");
    ScopedBody body = names.scope(target.names(), () -> inside(tag, "else"));
    ScopedBody otherwise = tokens.next().is("else") ? body(tag, Stream.empty()) : ScopedBody.EMPTY;
    return new Statement.For(tag.line(), target, items, condition, recursive, body, otherwise);
  }

  private Statement assignment(Token tag) {
    AssignmentTarget target = targets.target(true);
    Statement statement =
        tokens.take("=")
            ? new Statement.Assign(tag.line(), target, value())
            : capture(tag, Optional.of(target));
    target.names().forEach(names::set);
    return statement;
  }

  private Statement capture(Token tag, Optional<AssignmentTarget> target) {
    JinjaExpression filters = new JinjaExpression.Variable(Statement.CAPTURED);
    for (boolean first = target.isEmpty(); first || tokens.take("|"); first = false) {
      filters = expressions.operands().filter(filters);
    }
    return new Statement.Capture(tag.line(), target, filters, body(tag, Stream.empty()));
  }

  private Statement with(Token tag) {
    List<Statement.Assign> assignments = new ArrayList<>();
    while (!tokens.at("%}")) {
      if (!assignments.isEmpty()) {
        tokens.expect(",");
      }
      AssignmentTarget target = targets.target(false);
      tokens.expect("=");
      assignments.add(new Statement.Assign(tag.line(), target, expressions.expression()));
    }
    Stream<String> given = assignments.stream().flatMap(each -> each.target().names());
    return new Statement.With(tag.line(), assignments, body(tag, given));
  }

  private Statement definition(Token tag) {
    String name = targets.name();
    Macro macro = macro(tag, name, names.apart(this::signature));
    names.set(name);
    return new Statement.Define(tag.line(), macro);
  }

  private Statement call(Token tag) {
    Signature signature =
        tokens.at("(")
            ? names.apart(this::signature)
            : new Signature(List.of(), Map.of(), List.of());
    if (!(expressions.expression() instanceof JinjaExpression.Call call)) {
      throw tokens.error("'call' must be followed by a call, such as list(a)");
    }
    return new Statement.CallBlock(tag.line(), call, macro(tag, "caller", signature));
  }

  /** A macro's parameters. What their defaults read belongs to the macro's scope. */
  private record Signature(
      List<String> parameters, Map<String, JinjaExpression> defaults, List<String> reads) {}

  private Signature signature() {
    NameUsage.Mark start = names.mark();
    List<String> parameters = new ArrayList<>();
    Map<String, JinjaExpression> defaults = new HashMap<>();
    tokens.expect("(");
    tokens.eachUntil(
        ")",
        () -> {
          String name = targets.name();
          if (parameters.contains(name)) {
            throw tokens.error("the parameter '%s' is named twice".formatted(name));
          } else if (tokens.take("=")) {
            defaults.put(name, expressions.expression());
          } else if (!defaults.isEmpty()) {
            throw tokens.error("'%s' needs a default, as the one before has".formatted(name));
          }
          parameters.add(name);
        });
    return new Signature(parameters, defaults, List.copyOf(names.readSince(start)));
  }

  private Macro macro(Token tag, String name, Signature signature) {
    NameUsage.Mark start = names.mark();
    ScopedBody body =
        body(tag, Stream.concat(signature.parameters().stream(), signature.reads().stream()));
    Set<String> extras = new HashSet<>(EXTRAS);
    extras.retainAll(names.readSince(start));
    signature.parameters().forEach(extras::remove);
    return new Macro(name, signature.parameters(), signature.defaults(), extras, body);
  }

  private Statement block(Token tag) {
    String name = tokens.name();
    if (!blocks.add(name)) {
      throw tokens.error("the block '%s' is defined twice".formatted(name));
    }
    Statement block =
        new Statement.Block(tag.line(), tokens.take("scoped"), body(tag, Stream.empty()));
    tokens.take(name);
    return block;
  }

  private Statement autoescape(Token tag) {
    if (!tokens.take("false") && !tokens.take("False")) {
      throw tokens.error(
          "'autoescape' is not supported, except to turn it off; use the filter 'e'");
    }
    return new Statement.With(tag.line(), List.of(), body(tag, Stream.empty()));
  }

  private Statement load(Token tag) {
    while (!tokens.at("%}")) {
      tokens.next();
    }
    return new Statement.Load(tag.line(), tag.text());
  }
}
