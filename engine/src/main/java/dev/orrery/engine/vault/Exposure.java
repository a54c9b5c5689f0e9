package dev.orrery.engine.vault;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * The sensitive values that one attempt may know. It hands them to the plugin in clear, and finds
 * them again in whatever comes back.
 */
public final class Exposure {
  /** A shorter text turns up by chance, so it counts only where it is the whole of a value. */
  private static final int SHORTEST_PART = 4;

  private final Secrecy secrecy;
  private final Set<String> whole = ConcurrentHashMap.newKeySet();

  /** The longest first, so that masking a part of one leaves no rest of it. */
  private final Set<String> parts =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  public Exposure(Secrecy secrecy) {
    this.secrecy = secrecy;
  }

  /** In clear, for the plugin. In a rehearsal, what cannot be decrypted reads as the mask. */
  public Value reveal(Value value) {
    return Sensitives.mask(Sensitives.reveal(learn(secrecy.decrypt(value))));
  }

  public Value.Dict reveal(Value.Dict values) {
    return (Value.Dict) reveal((Value) values);
  }

  /** With a mark on each part that holds a known text. */
  public Value mark(Value value) {
    return whole.isEmpty()
        ? value
        : Sensitives.mapLeaves(value, leaf -> holdsKnownText(leaf) ? Sensitives.mark(leaf) : leaf);
  }

  /** As it may be stored. A map's keys stay as they are, since values are found by them. */
  public Value conceal(Value value) {
    return secrecy.encrypt(mark(learn(value)));
  }

  public String mask(String text) {
    String masked = whole.contains(text) ? Sensitives.MASK : text;
    for (String part : parts) {
      masked = masked.replace(part, Sensitives.MASK);
    }
    return masked;
  }

  private boolean holdsKnownText(Value leaf) {
    String text = leaf.display();
    return whole.contains(text) || parts.stream().anyMatch(text::contains);
  }

  private Value learn(Value value) {
    return Sensitives.mapLeaves(
        value,
        leaf -> {
          if (leaf instanceof Value.Sensitive marked && whole.add(marked.clear().display())) {
            spellings(marked.clear().display())
                .filter(each -> each.length() >= SHORTEST_PART)
                .forEach(parts::add);
          }
          return leaf;
        });
  }

  /** Output is logged line by line, and maps and lists reach scripts as JSON. */
  private static Stream<String> spellings(String text) {
    String json = ValueJson.write(Value.of(text));
    return Stream.concat(
        Stream.of(text, json.substring(1, json.length() - 1)), text.lines().map(String::strip));
  }
}
