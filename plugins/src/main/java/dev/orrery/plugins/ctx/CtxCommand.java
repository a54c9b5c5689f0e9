package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.text.PythonText;
import dev.orrery.plugins.text.Utf8;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** One use of the {@code ctx} command: words that walk the object. */
record CtxCommand(List<Value> words, boolean jsonOutput) {
  private static final Set<String> JSON_OUTPUT = Set.of("-j", "--json-output");

  static CtxCommand parse(List<String> arguments) {
    Deque<String> rest = new ArrayDeque<>(arguments);
    boolean jsonOutput = false;
    boolean literal = false;
    String prefix = "@";
    while (!literal && !rest.isEmpty() && rest.getFirst().startsWith("-")) {
      String[] option = rest.removeFirst().split("=", 2);
      switch (option[0]) {
        case "--" -> literal = true;
        case "-j", "--json-output" -> jsonOutput = true;
        case "--json-arg-prefix" -> prefix = valueOf(option, rest);
        // The client has used the URL. No call needs a time-out: each ends with its attempt.
        case "--socket-url", "-t", "--timeout" -> valueOf(option, rest);
        default -> throw new CtxException("there is no option '%s'".formatted(option[0]));
      }
    }
    if (!literal && !rest.isEmpty() && JSON_OUTPUT.contains(rest.getLast())) {
      rest.removeLast();
      jsonOutput = true;
    }
    String jsonPrefix = prefix;
    return new CtxCommand(rest.stream().map(word -> word(word, jsonPrefix)).toList(), jsonOutput);
  }

  private static String valueOf(String[] option, Deque<String> rest) {
    if (option.length == 1 && rest.isEmpty()) {
      throw new CtxException("the option '%s' needs a value".formatted(option[0]));
    }
    return option.length == 2 ? option[1] : rest.removeFirst();
  }

  private static Value word(String word, String jsonPrefix) {
    try {
      return word.startsWith(jsonPrefix)
          ? ValueJson.parse(word.substring(jsonPrefix.length()))
          : Value.of(word);
    } catch (IllegalArgumentException e) {
      throw new CtxException("a word that starts with '" + jsonPrefix + "' is " + e.getMessage());
    }
  }

  CtxReply run(CtxMember root) throws IOException, InterruptedException {
    CtxMember result = walk(root, words);
    if (result instanceof CtxMember.Data data) {
      return print(data.value());
    } else if (result instanceof CtxMember.Content content) {
      return jsonOutput
          ? print(Value.of(Utf8.decode(content.bytes())))
          : new CtxReply.Print(content.bytes());
    } else if (result instanceof CtxMember.Download download) {
      return new CtxReply.Save(download.file(), download.path());
    } else if (result instanceof CtxMember.Ending ending) {
      return new CtxReply.Fail(ending.message());
    } else if (result instanceof CtxMember.Group group) {
      throw group.incomplete();
    }
    throw new CtxException("a list needs one more word: the number of an item, from 0");
  }

  private CtxReply print(Value value) {
    String text = jsonOutput ? PythonText.json(value) : value.truthy() ? PythonText.str(value) : "";
    return new CtxReply.Print(Utf8.encode(text));
  }

  private static CtxMember walk(CtxMember member, List<Value> words)
      throws IOException, InterruptedException {
    if (member instanceof CtxMember.Function function) {
      return call(function, words);
    } else if (member instanceof CtxMember.Writable writable) {
      return new MapAccess(writable.properties(), "runtime property").apply(words);
    } else if (words.isEmpty()) {
      return member;
    } else if (member instanceof CtxMember.Data data && data.value() instanceof Value.Dict dict) {
      return MapAccess.readOnly(dict).apply(words);
    }
    return walk(member.step(words.get(0)), words.subList(1, words.size()));
  }

  private static CtxMember call(CtxMember.Function function, List<Value> words)
      throws IOException, InterruptedException {
    int last = words.size() - 1;
    if (last >= 0
        && words.get(last) instanceof Value.Dict named
        && named.truthy()
        && function.parameters().containsAll(named.entries().keySet())) {
      return function.call(words.subList(0, last), named);
    }
    return function.call(words, Value.Dict.EMPTY);
  }
}
