package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Translates between Python's REST client and the engine. Files travel in Base64. */
public final class RestCalls {
  private RestCalls() {}

  public static RestRequest requestOf(CtxArguments call) {
    Map<String, List<String>> query = new LinkedHashMap<>();
    CtxArguments given = new CtxArguments(call.dict("query"));
    given.values().entries().keySet().forEach(name -> query.put(name, given.texts(name)));
    return new RestRequest(
        call.text("method"),
        call.texts("path"),
        query,
        call.dict("body"),
        call.optionalText("archive").map(text -> FileContent.of(Base64.getDecoder().decode(text))),
        Optional.empty());
  }

  /** Its sensitive parts are still marked or encrypted. */
  public static Value.Dict answerOf(RestResponse response) {
    Value.Dict answer =
        Value.Dict.EMPTY.with("status", Value.of(response.status())).with("body", response.body());
    return response
        .file()
        .map(file -> answer.with("file", Value.of(Base64.getEncoder().encodeToString(file.get()))))
        .orElse(answer);
  }
}
