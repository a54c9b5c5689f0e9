package dev.orrery.dsl.api;

import dev.orrery.dsl.api.value.Value;
import java.util.List;

/** A part of a recorded case. What is absent reads as empty. */
record Json(Value value) {
  Json get(String key) {
    return new Json(dict().get(key).orElse(Value.none()));
  }

  Value.Dict dict() {
    return value instanceof Value.Dict dict ? dict : Value.Dict.EMPTY;
  }

  List<Json> items() {
    return value instanceof Value.Items list
        ? list.values().stream().map(Json::new).toList()
        : List.of();
  }

  List<String> texts() {
    return items().stream().map(Json::text).toList();
  }

  String text() {
    return value.display();
  }
}
