package dev.orrery.engine.store.vault;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.CredentialPatterns;
import dev.orrery.dsl.api.value.CredentialPatterns.Part;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.workflow.SecretGuard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The sensitive values that one attempt, or one run of a workflow, may know. */
public final class SensitiveValueTracker implements SecretGuard {
  private final Secrecy secrecy;
  private final KnownSecrets shared;
  private final KnownSecrets own;
  private final PrintedKeys printedKeys = new PrintedKeys();

  public SensitiveValueTracker(Secrecy secrecy) {
    this(secrecy, new KnownSecrets(secrecy, Value.none()));
  }

  /** One that knows these from the start. */
  public SensitiveValueTracker(Secrecy secrecy, KnownSecrets shared) {
    this.secrecy = secrecy;
    this.shared = shared;
    this.own = new KnownSecrets(secrecy, Value.none());
  }

  @Override
  public Value reveal(Value value) {
    return reveal(ValuePath.WHOLE, value);
  }

  public Value.Dict reveal(Value.Dict values) {
    return (Value.Dict) reveal((Value) values);
  }

  /** The same, for the value that stands at this path. */
  public Value reveal(ValuePath path, Value value) {
    return Sensitives.mask(Sensitives.reveal(learn(secrecy.mark(path, secrecy.decrypt(value)))));
  }

  /** Notes what is encrypted in a value that is not handed out itself. */
  public void note(Value stored) {
    var unused = learn(secrecy.decrypt(stored));
  }

  /** With a mark on each part that holds a known text. */
  public synchronized Value mark(Value value) {
    return own.isEmpty() && shared.isEmpty()
        ? value
        : Sensitives.mapLeaves(value, leaf -> holdsKnownText(leaf) ? Sensitives.mark(leaf) : leaf);
  }

  @Override
  public Value conceal(Value value) {
    return conceal(ValuePath.WHOLE, value);
  }

  /** The same at a path. A map's keys stay as they are, since values are found by them. */
  public Value conceal(ValuePath path, Value value) {
    return secrecy.encrypt(mark(learn(secrecy.mark(path, value))));
  }

  @Override
  public Value secretsWithin(Value value) {
    Set<Value> found = new LinkedHashSet<>();
    var unused =
        Sensitives.mapLeaves(
            value,
            leaf -> {
              if (leaf instanceof Value.Text text) {
                for (Part part : knownParts(text.value())) {
                  found.add(Value.of(text.value().substring(part.start(), part.end())));
                }
              }
              return leaf;
            });
    return secrecy.encrypt(Sensitives.mark(new Value.Items(List.copyOf(found))));
  }

  @Override
  public synchronized String mask(String text) {
    List<Part> parts = knownParts(text);
    parts.addAll(printedKeys.partsOf(text));
    parts.addAll(CredentialPatterns.partsOf(text));
    parts.removeIf(part -> part.start() == part.end());
    parts.sort(Comparator.comparingInt(Part::start));
    StringBuilder masked = new StringBuilder();
    int done = 0;
    for (Part part : parts) {
      if (part.start() >= done) {
        masked.append(text, done, part.start()).append(Sensitives.MASK);
      }
      done = Math.max(done, part.end());
    }
    return masked.append(text, done, text.length()).toString();
  }

  private synchronized List<Part> knownParts(String text) {
    List<Part> parts = literalParts(text);
    List<Part> escaped = escapedParts(text);
    if (!escaped.isEmpty()) {
      parts.addAll(UnescapedText.trace(text, escaped));
    }
    return parts;
  }

  private List<Part> literalParts(String text) {
    List<Part> parts = new ArrayList<>(shared.partsOf(text));
    parts.addAll(own.partsOf(text));
    return parts;
  }

  private List<Part> escapedParts(String text) {
    String plain = own.isEmpty() && shared.isEmpty() ? text : UnescapedText.textOf(text);
    return plain.equals(text) ? List.of() : literalParts(plain);
  }

  private boolean holdsKnownText(Value leaf) {
    String text = leaf.display();
    return !literalParts(text).isEmpty() || !escapedParts(text).isEmpty();
  }

  private synchronized Value learn(Value marked) {
    own.learn(Sensitives.mapLeaves(marked, leaf -> shared.knows(leaf) ? Value.none() : leaf));
    return marked;
  }
}
