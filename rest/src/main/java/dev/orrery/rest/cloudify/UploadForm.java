package dev.orrery.rest.cloudify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import dev.orrery.api.Compilers;
import dev.orrery.api.InvalidInput;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.BundleException;
import dev.orrery.dsl.api.bundle.Bundles;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.RequestBody;
import dev.orrery.rest.route.RequestFields;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/**
 * What an upload sent: a form with two parts, or a bare archive with its parameters in the query.
 */
record UploadForm(RequestFields parameters, Path archive) {
  static UploadForm of(ApiRequest request, Config settings) throws IOException {
    RequestBody body = request.incoming().body();
    RequestFields parameters = body.uploadParameters().orElseGet(request::parameters);
    CloudifyConventions.requireShared(parameters);
    parameters.refuse("skip_execution", "state", "created_at", "created_by");
    Optional<String> url = parameters.text("blueprint_archive_url");
    Path archive =
        url.isPresent()
            ? body.newFile()
            : body.upload("blueprint_archive")
                .orElseThrow(() -> RequestFields.missing("blueprint_archive"));
    if (url.isPresent()) {
      Diagnostics problems =
          Compilers.of(settings)
              .download(url.get(), archive, settings.getBytes("orrery.server.largest-upload"));
      if (!problems.errors().isEmpty()) {
        throw new InvalidInput(problems);
      }
    }
    return new UploadForm(parameters, archive);
  }

  String mainFile() {
    try {
      return parameters
          .text("application_file_name")
          .filter(name -> !name.isEmpty())
          .map(name -> URLDecoder.decode(name.replace("+", "%2B"), UTF_8))
          .orElse("blueprint.yaml");
    } catch (IllegalArgumentException e) {
      throw ApiError.bad("'application_file_name' is not URL-quoted");
    }
  }

  /** Unpacks it for as long as the work takes. */
  <T> T open(Function<BlueprintSource, T> work) {
    try (BlueprintSource source = Bundles.openReceived(archive, mainFile())) {
      return work.apply(source);
    } catch (BundleException e) {
      throw ApiError.bad(String.valueOf(e.getMessage()));
    }
  }
}
