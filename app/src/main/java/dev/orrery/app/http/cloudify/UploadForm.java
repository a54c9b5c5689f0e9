package dev.orrery.app.http.cloudify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import dev.orrery.api.Compilers;
import dev.orrery.api.InvalidInput;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.RequestBody;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.BundleException;
import dev.orrery.dsl.api.bundle.Bundles;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What an upload sent: a form with two parts, or a bare archive with its parameters in the query.
 */
record UploadForm(RequestFields parameters, Path archive) {
  static UploadForm of(ApiRequest request, Config settings) throws IOException {
    RequestBody body = request.incoming().body();
    Map<String, Path> parts =
        body.isMultipart() ? body.parts() : Map.of("blueprint_archive", body.file());
    Path written = parts.get("params");
    RequestFields parameters =
        written == null ? request.parameters() : RequestFields.parse(body.textOf(written));
    CloudifyConventions.requireShared(parameters);
    parameters.refuse("skip_execution", "state", "created_at", "created_by");
    Optional<String> url = parameters.text("blueprint_archive_url");
    Path archive = url.isPresent() ? body.newFile() : parts.get("blueprint_archive");
    if (archive == null) {
      throw RequestFields.missing("blueprint_archive");
    }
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
