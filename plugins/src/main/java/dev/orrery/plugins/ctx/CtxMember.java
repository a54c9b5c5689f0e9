package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A part of the {@code ctx} object, or what one of its functions returns. */
sealed interface CtxMember {
  static CtxMember nothing() {
    return new Data(Value.none());
  }

  /** The member that a name, or in a sequence a number, leads to. */
  default CtxMember step(Value word) {
    throw new CtxException("'%s' is one word too many".formatted(word.display()));
  }

  /** A read-only value. */
  record Data(Value value) implements CtxMember {}

  /** Runtime properties, which are read only as far as they are asked for. */
  record Writable(RuntimeProperties properties) implements CtxMember {
    Value all() {
      return properties.get(ValuePath.WHOLE).orElse(Value.Dict.EMPTY);
    }
  }

  /** The bytes of a resource. */
  @SuppressWarnings("ArrayRecordComponent")
  record Content(byte[] bytes) implements CtxMember {}

  /** A resource that the client is to write. */
  record Download(ResourceFile file, String path) implements CtxMember {}

  /** A request to end the attempt, which makes the {@code ctx} command fail. */
  record Ending(String message) implements CtxMember {}

  /** A list of objects. */
  record Sequence(List<CtxMember> items) implements CtxMember {
    @Override
    public CtxMember step(Value word) {
      String index = word.display();
      if (!index.matches("\\d{1,9}") || Integer.parseInt(index) >= items.size()) {
        throw new CtxException("a list of %d has no item '%s'".formatted(items.size(), index));
      }
      return items.get(Integer.parseInt(index));
    }
  }

  /** A function, with the names of its parameters in order. */
  record Function(List<String> parameters, Body body) implements CtxMember {
    CtxMember call(List<Value> positional, Value.Dict named)
        throws IOException, InterruptedException {
      return body.apply(CtxArguments.bind(parameters, positional, named));
    }
  }

  /** What a function does. */
  interface Body {
    CtxMember apply(CtxArguments arguments) throws IOException, InterruptedException;
  }

  /** An object with named members, each made when it is asked for. */
  final class Group implements CtxMember {
    private final String name;
    private final Map<String, Supplier<CtxMember>> members = new LinkedHashMap<>();

    Group(String name) {
      this.name = name;
    }

    Group with(String member, Supplier<CtxMember> supplier) {
      members.put(member, supplier);
      return this;
    }

    Group data(String member, Supplier<Value> value) {
      return with(member, () -> new Data(value.get()));
    }

    Group text(String member, Supplier<String> text) {
      return data(member, () -> Value.of(text.get()));
    }

    Group function(String member, List<String> parameters, Body body) {
      return with(member, () -> new Function(parameters, body));
    }

    @Override
    public CtxMember step(Value word) {
      Supplier<CtxMember> member = members.get(word.display().replace('-', '_'));
      if (member == null) {
        throw new CtxException("%s has no '%s'; %s".formatted(name, word.display(), choices()));
      }
      return member.get();
    }

    CtxException incomplete() {
      return new CtxException("%s needs one more word; %s".formatted(name, choices()));
    }

    private String choices() {
      return "it has " + String.join(", ", members.keySet());
    }
  }
}
