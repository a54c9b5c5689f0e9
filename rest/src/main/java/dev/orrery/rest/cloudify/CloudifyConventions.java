package dev.orrery.rest.cloudify;

import dev.orrery.api.InvalidInput;
import dev.orrery.api.Label;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.route.Routes;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.FieldTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What Cloudify's requests and objects have in common. */
final class CloudifyConventions {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9._-]{1,256}");

  private CloudifyConventions() {}

  /** The id of something that is about to be made. */
  static String newId(String id) {
    if (!ID.matcher(id).matches()) {
      throw ApiError.bad("an id has 1 to 256 letters, digits, '-', '.' and '_'");
    }
    return id;
  }

  /** The same, for a blueprint or a secret. */
  static String newName(String id) {
    if (!Character.isLetter(newId(id).charAt(0))) {
      throw ApiError.bad("'%s' must begin with a letter".formatted(id));
    }
    return id;
  }

  static void requireShared(RequestFields body) {
    if (!Set.of("tenant", "global").contains(body.text("visibility").orElse("tenant"))) {
      throw ApiError.bad("'visibility' must be tenant or global: every user sees everything");
    }
  }

  /** Clients write a label as {@code {team: blue}} or as {@code {key: team, value: blue}}. */
  static Optional<List<Label>> labelsIn(RequestFields body) {
    return body.objects("labels")
        .map(all -> all.stream().flatMap(CloudifyConventions::labelsOf).toList());
  }

  private static Stream<Label> labelsOf(RequestFields item) {
    return item.get("key").isPresent() && item.get("value").isPresent()
        ? Stream.of(new Label(item.required("key"), item.required("value")))
        : item.values().entries().keySet().stream().map(key -> new Label(key, item.required(key)));
  }

  /** The fields that nearly every object ends with. */
  static <T> FieldTable<T> ownership(Function<T, String> creator) {
    return new FieldTable<T>()
        .constant(Value.of("tenant"), "visibility", "resource_availability")
        .constant(Value.of(false), "private_resource")
        .constant(Value.of(Routes.TENANT), "tenant_name")
        .text("created_by", creator);
  }

  /** Waits for a request that takes a deployment's inputs. */
  static <T> T awaitWithInputs(CompletionStage<T> stage, String otherwise) {
    try {
      return Futures.await(stage);
    } catch (InvalidInput e) {
      List<String> names = e.diagnostics().errors().stream().map(Diagnostic::name).toList();
      String code =
          names.contains("missing-input")
              ? "missing_required_deployment_input_error"
              : names.contains("unknown-input") ? "unknown_deployment_input_error" : otherwise;
      throw new ApiError(400, code, String.valueOf(e.getMessage()));
    }
  }

  /** A page of plain strings, in order. */
  static ApiResponse names(ApiRequest request, Stream<String> names) {
    RequestFields fields = request.parameters();
    List<Value> all = names.distinct().sorted().map(Value::of).toList();
    int offset = fields.count("_offset").orElse(0);
    int size =
        fields.isOn("_get_all_results")
            ? all.size()
            : fields.count("_size").orElse(ListPage.USUAL_SIZE);
    return request.answer(
        ListPage.envelope(
            all.stream().skip(offset).limit(size).toList(), all.size(), size, offset));
  }
}
