package dev.orrery.plugins.template;

import static org.assertj.core.api.Assertions.contentOf;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Draws templates from {@code grammar.txt}. One seed gives the same templates. */
final class TemplateGenerator {
  private static final Pattern NAME = Pattern.compile("«(\\w+)»");
  private static final List<String> LINE_ENDS = List.of("\n", "\n", "\r\n", "\r");

  private final Map<String, List<String>> simple = new HashMap<>();
  private final Map<String, List<String>> further = new HashMap<>();
  private final Random random;

  TemplateGenerator(long seed) {
    random = new Random(seed);
    contentOf(TemplateGenerator.class.getResource("grammar.txt"), StandardCharsets.UTF_8)
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .map(line -> line.split(":", 2))
        .forEach(
            rule ->
                (simple.containsKey(rule[0]) ? further : simple)
                    .computeIfAbsent(rule[0], name -> new ArrayList<>())
                    .addAll(Stream.of(rule[1].split("¦", -1)).map(String::strip).toList()));
  }

  String next() {
    String start = draw((random.nextInt(3) == 0 ? further : simple).get("template"));
    return expand(start, 1 + random.nextInt(3)).replace("¶", draw(LINE_ENDS));
  }

  private String expand(String choice, int depth) {
    return NAME.matcher(choice)
        .replaceAll(
            name -> {
              boolean deeper =
                  depth > 0 && further.containsKey(name.group(1)) && random.nextInt(6) > 0;
              String chosen = draw((deeper ? further : simple).get(name.group(1)));
              return Matcher.quoteReplacement(expand(chosen, depth - 1));
            });
  }

  private String draw(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
