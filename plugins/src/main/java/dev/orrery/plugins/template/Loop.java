package dev.orrery.plugins.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.ForTag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.TagToken;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code for} tag, with the {@code if} and the {@code else} that Jinjava's lacks. */
final class Loop extends ForTag {
  private static final long serialVersionUID = 1;

  // The first "if" that is outside quotes and brackets starts the condition.
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|[(\\[{}\\])]|\\bif\\b");

  @Override
  public String interpretUnchecked(TagNode tag, JinjavaInterpreter interpreter) {
    TagToken token = (TagToken) tag.getMaster();
    var header = getLoopVarsAndExpression(token);
    List<Object> items = chosen(header.getLeft(), header.getRight(), interpreter);

    List<Node> children = tag.getChildren();
    int split = (int) children.stream().takeWhile(node -> !node.getName().equals("else")).count();
    if (items.isEmpty()) {
      StringBuilder otherwise = new StringBuilder();
      children.stream()
          .skip(split + 1L)
          .forEach(node -> otherwise.append(node.render(interpreter)));
      return otherwise.toString();
    }
    TagNode body = new TagNode(this, token, tag.getSymbols());
    body.getChildren().addAll(children.subList(0, split));
    return renderForCollection(body, interpreter, header.getLeft(), items);
  }

  private static List<Object> chosen(
      List<String> names, String expression, JinjavaInterpreter interpreter) {
    int line = interpreter.getLineNumber();
    int end = endOfSequence(expression);
    List<Object> items =
        TemplateValues.items(interpreter.resolveELExpression(expression.substring(0, end), line));
    if (end < expression.length()) {
      String condition = expression.substring(end + "if".length());
      try (var unused = interpreter.enterScope()) {
        items.removeIf(
            item -> {
              bind(names, item, interpreter);
              return !TemplateValues.truthy(interpreter.resolveELExpression(condition, line));
            });
      }
    }
    return items;
  }

  private static void bind(List<String> names, Object item, JinjavaInterpreter interpreter) {
    for (int i = 0; i < names.size(); i++) {
      Object value = names.size() == 1 ? item : TemplateValues.items(item).get(i);
      interpreter.getContext().put(names.get(i), value);
    }
  }

  private static int endOfSequence(String expression) {
    Matcher token = TOKEN.matcher(expression);
    int depth = 0;
    while (token.find()) {
      if (depth == 0 && token.group().equals("if")) {
        return token.start();
      }
      depth += "([{".contains(token.group()) ? 1 : ")]}".contains(token.group()) ? -1 : 0;
    }
    return expression.length();
  }
}
