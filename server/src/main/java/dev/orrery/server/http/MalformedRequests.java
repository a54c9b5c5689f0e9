package dev.orrery.server.http;

import dev.orrery.rest.route.ApiError;
import org.apache.pekko.event.LoggingAdapter;
import org.apache.pekko.http.ParsingErrorHandler;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.scaladsl.model.ErrorInfo;
import org.apache.pekko.http.scaladsl.model.StatusCode;

/** Answers what is no HTTP request at all, in the shape of every other error. */
public final class MalformedRequests extends ParsingErrorHandler {
  @Override
  public HttpResponse handle(
      StatusCode status,
      ErrorInfo error,
      LoggingAdapter log,
      org.apache.pekko.http.scaladsl.settings.ServerSettings settings) {
    int code = status.intValue() < 500 ? status.intValue() : 400;
    return ResponseRenderer.whole(
        new ApiError(code, "bad_parameters_error", error.summary()).response());
  }
}
