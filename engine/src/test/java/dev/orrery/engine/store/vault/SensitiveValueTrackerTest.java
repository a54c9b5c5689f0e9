package dev.orrery.engine.store.vault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SensitiveValueTrackerTest {
  private static final List<UnaryOperator<String>> SPELLINGS =
      List.of(
          text -> ValueJson.write(Value.of(text)),
          text -> "'" + text.replace("'", "'\\''") + "'",
          text -> text.replaceAll("[\\p{Punct} ]", "\\\\$0"),
          text -> URLEncoder.encode(text, UTF_8),
          text -> text.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&#x27;"),
          text -> escaped(text.chars(), "\\u%04x"),
          text -> escaped(text.codePoints(), "\\U%08x"),
          text -> escaped(bytesOf(text), "\\x%02x"),
          text -> escaped(bytesOf(text), "\\%03o"),
          text -> text.replace("Z", "\033[01;31m\033[KZ\033[m\033[K"));

  private static IntStream bytesOf(String text) {
    return new String(text.getBytes(UTF_8), StandardCharsets.ISO_8859_1).chars();
  }

  private static String escaped(IntStream codes, String format) {
    return codes
        .mapToObj(
            c ->
                c == '\\'
                    ? "\\\\"
                    : c >= ' ' && c <= '~' ? Character.toString(c) : format.formatted(c))
        .collect(Collectors.joining());
  }

  private static SensitiveValueTracker knowing(String... secrets) {
    SensitiveValueTracker tracker = new SensitiveValueTracker(Secrecy.keyless(Pattern.compile("")));
    Stream.of(secrets).forEach(secret -> tracker.note(Sensitives.mark(Value.of(secret))));
    return tracker;
  }

  @Test
  void aSecretIsMaskedHoweverOftenItHasBeenEscaped() {
    Random random = new Random(1);
    int[] alphabet = "abnux0245Z \t\\'\"$%&#;+<`/\u00e4\u20ac\ud83d\ude00".codePoints().toArray();
    for (int round = 0; round < 3000; round++) {
      int[] middle = random.ints(8, 0, alphabet.length).map(i -> alphabet[i]).toArray();
      String secret = "QQ" + new String(middle, 0, middle.length) + "QQ";
      String spelt = secret;
      for (int times = random.nextInt(3); times >= 0; times--) {
        spelt = SPELLINGS.get(random.nextInt(SPELLINGS.size())).apply(spelt);
      }

      assertThat(knowing(secret).mask("is " + spelt + " ok"))
          .as("%s as %s", secret, spelt)
          .startsWith("is ")
          .endsWith(" ok")
          .doesNotContain("Q");
    }
  }

  @Test
  void andInBase64WhateverStandsBeforeIt() {
    for (String user : List.of("", "a:", "me:", "you:")) {
      String encoded =
          Base64.getEncoder().encodeToString((user + "hunter2-hunter2\n").getBytes(UTF_8));

      assertThat(knowing("hunter2-hunter2").mask(encoded)).matches(".{0,8}\\*{8}.{0,5}");
    }
  }

  @Test
  void andWhereALineIsCut() {
    String spelt = "pass\\u00e4%27word-and-more";
    for (int kept = 4; kept < spelt.length(); kept++) {
      for (String mark : List.of(" [12 more bytes]", " [cut]", "...")) {
        String line = "-".repeat(600) + spelt.substring(0, kept) + mark;

        assertThat(knowing("pass\u00e4'word-and-more").mask(line)).doesNotContain("pass", "word");
      }
    }
    assertThat(knowing("postgres://u:hush@db").mask("Starting postgres..."))
        .isEqualTo("Starting postgres...");
  }

  @Test
  void theSensitiveFieldsOfASecretAreMaskedAlone() {
    SensitiveValueTracker tracker =
        knowing(
            "{\"user\": \"deploy\", \"db\": [{\"password\": \"in-json\"}]}",
            "postgres://deploy:in%2Durl@db",
            "user: deploy\napi_key: 'in-yaml'");

    assertThat(tracker.mask("deploy in-json in-url in-yaml"))
        .isEqualTo("deploy ******** ******** ********");
  }

  @Test
  void theWordsThatDescribeAToscaCredentialAreNotMasked() {
    SensitiveValueTracker tracker = knowing();
    tracker.note(
        Sensitives.mark(
            ValueJson.parse(
                "{\"user\": \"root\", \"token_type\": \"password\", \"token\": \"hush\"}")));

    assertThat(tracker.mask("root's password: hush")).isEqualTo("root's password: ********");
  }

  @Test
  void aKeyOrAPasswordThatNobodyHasNamedIsMaskedByItsShape() {
    SensitiveValueTracker tracker = knowing();
    String body = "MIIEvQ".repeat(10);

    assertThat(
            Stream.of(
                    "-----BEGIN PRIVATE KEY-----",
                    body,
                    "a note in between.",
                    body,
                    "ab==",
                    "-----END PRIVATE KEY-----",
                    "done",
                    "GET https://me:hush@host/")
                .map(tracker::mask))
        .containsExactly(
            "-----BEGIN PRIVATE KEY-----",
            "********",
            "a note in between.",
            "********",
            "********",
            "-----END PRIVATE KEY-----",
            "done",
            "GET https://me:********@host/");
  }
}
