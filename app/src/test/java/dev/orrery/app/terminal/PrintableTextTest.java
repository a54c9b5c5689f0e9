package dev.orrery.app.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;

class PrintableTextTest {
  @Property(seed = "1", tries = 300)
  void noControlCharacterIsLeftInALine(@ForAll @CharRange(from = 0, to = 0xa0) String text) {
    assertThat(PrintableText.line(text)).doesNotContainPattern("\\p{Cc}");
  }

  @Property(seed = "1", tries = 300)
  void jsonKeepsItsMeaning(@ForAll @CharRange(from = 0, to = 0xa0) String text) {
    String json = PrintableText.json(ValueJson.write(Value.of(text)));
    assertThat(json).doesNotContainPattern("\\p{Cc}");
    assertThat(ValueJson.parse(json)).isEqualTo(Value.of(text));
  }
}
