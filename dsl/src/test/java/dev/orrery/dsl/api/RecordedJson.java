package dev.orrery.dsl.api;

import dev.orrery.dsl.api.value.Value;
import java.util.List;

/** A part of a recorded case. What is absent reads as empty. */
record RecordedJson(Value value) {
  RecordedJson get(String key) {
    return new RecordedJson(dict().get(key).orElse(Value.none()));
  }

  Value.Dict dict() {
    return value instanceof Value.Dict dict ? dict : Value.Dict.EMPTY;
  }

  List<RecordedJson> items() {
    return value instanceof Value.Items list
        ? list.values().stream().map(RecordedJson::new).toList()
        : List.of();
  }

  List<String> texts() {
    return items().stream().map(RecordedJson::text).toList();
  }

  String text() {
    return value.display();
  }
}
