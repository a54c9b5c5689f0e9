package dev.orrery.engine.store.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.CredentialPatterns;
import dev.orrery.dsl.api.value.CredentialPatterns.Part;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sensitive values, in every form in which they are recognised. Threads may share one that learns
 * no more.
 */
public final class KnownSecrets {
  /** A longer value is known by the encodings of its beginning. */
  private static final int LONGEST_ENCODED = 8192;

  private static final int SHORTEST_ENCODING = 6;

  /** In a script or a settings file with a password in it, short lines are words such as "done". */
  private static final int SHORTEST_OTHER_LINE = 12;

  /** A line of YAML, of an INI file or of environment variables. */
  private static final Pattern SETTING =
      Pattern.compile("(?:export |- )?([\\w.-]++) *+[:=] *+(.+)");

  /**
   * In a TOSCA credential these hold words such as "password" and "root", which logs are full of.
   */
  private static final Set<String> ABOUT_A_TOKEN = Set.of("token_type", "protocol", "user");

  private final Secrecy secrecy;
  private final Set<String> whole = new HashSet<>();
  private final TextIndex index = new TextIndex();

  /** Knows the parts of this value that have a mark. */
  public KnownSecrets(Secrecy secrecy, Value marked) {
    this.secrecy = secrecy;
    learn(marked);
  }

  void learn(Value marked) {
    if (marked instanceof Value.Sensitive sensitive) {
      learn(sensitive.clear().display());
    } else if (marked instanceof Value.Items items) {
      items.values().forEach(this::learn);
    } else if (marked instanceof Value.Dict dict) {
      boolean isToscaCredential = dict.get("token_type").isPresent();
      for (Map.Entry<String, Value> entry : dict.entries().entrySet()) {
        if (!(isToscaCredential && ABOUT_A_TOKEN.contains(entry.getKey()))) {
          learn(entry.getValue());
        }
      }
    }
  }

  boolean knows(Value leaf) {
    return leaf instanceof Value.Sensitive sensitive && whole.contains(sensitive.clear().display());
  }

  boolean isEmpty() {
    return whole.isEmpty();
  }

  /** Where the text holds one, as it stands. One of any length counts if it is the whole text. */
  List<Part> partsOf(String text) {
    return whole.contains(text) ? List.of(new Part(0, text.length())) : index.find(text);
  }

  private void learn(String secret) {
    if (secret.isEmpty() || whole.contains(secret)) {
      return;
    }
    List<Part> shaped = CredentialPatterns.partsOf(secret);
    learnText(secret, shaped.isEmpty() ? 0 : SHORTEST_OTHER_LINE);
    shaped.stream()
        .map(part -> secret.substring(part.start(), part.end()).strip())
        .filter(part -> !part.isEmpty())
        .forEach(part -> learnText(part, 0));
    learnFieldsOf(secret);
  }

  private void learnText(String secret, int shortestLine) {
    whole.add(secret);
    add(secret);
    add(secret.strip());
    addEncodings(secret.substring(0, Math.min(secret.length(), LONGEST_ENCODED)).getBytes(UTF_8));
    // Output is logged line by line.
    for (String line : secret.lines().map(String::strip).toList()) {
      if (line.length() >= shortestLine) {
        add(line);
      }
      Matcher setting = SETTING.matcher(line);
      if (setting.matches() && secrecy.covers(setting.group(1), false)) {
        add(setting.group(2));
      }
    }
  }

  private void learnFieldsOf(String secret) {
    if (secret.stripLeading().startsWith("{") || secret.stripLeading().startsWith("[")) {
      try {
        learn(secrecy.mark(ValueJson.parse(secret)));
      } catch (IllegalArgumentException notJson) {
        // Then it has no fields.
      }
    }
  }

  private void add(String text) {
    index.add(text);
    index.add(UnescapedText.textOf(text));
  }

  /** Within a longer text, as after a user's name, its Base64 depends on where it begins. */
  private void addEncodings(byte[] bytes) {
    if (bytes.length < TextIndex.SHORTEST) {
      return;
    }
    index.add(HexFormat.of().formatHex(bytes));
    String alone = Base64.getEncoder().encodeToString(bytes);
    addBase64(alone);
    for (int skipped = 0; skipped < 3; skipped++) {
      byte[] rest = Arrays.copyOfRange(bytes, skipped, bytes.length);
      addBase64(Base64.getEncoder().encodeToString(rest).substring(0, rest.length * 4 / 3));
    }
    // The commands base64 and openssl break their lines.
    for (int width : new int[] {76, 64}) {
      for (int start = 0; alone.length() > width && start < alone.length(); start += width) {
        addBase64(alone.substring(start, Math.min(start + width, bytes.length * 4 / 3)));
      }
    }
  }

  private void addBase64(String encoded) {
    if (encoded.length() >= SHORTEST_ENCODING) {
      add(encoded);
      index.add(encoded.replace('+', '-').replace('/', '_'));
    }
  }
}
