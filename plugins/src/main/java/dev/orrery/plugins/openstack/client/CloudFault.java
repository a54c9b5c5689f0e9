package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.net.WebResponse;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A request that did not succeed. The message holds the cloud's own. */
public final class CloudFault extends RuntimeException {
  private static final int LONGEST_QUOTE = 600;
  private static final Pattern QUOTA = Pattern.compile("(?i)quota|LimitExceeded|maximum number of");
  private static final Pattern BUSY =
      Pattern.compile(
          "\\w+InUse\\w*|ExternalGatewayForFloatingIPNotFound|RevisionNumberConstraintFailed");

  /** What can be done about it. */
  public enum Remedy {
    /** Nothing is known, not even whether the request was carried out. */
    RETRY,
    /** The resource is in use, or on its way to another state. */
    WAIT,
    RAISE_QUOTA,
    CORRECT_LOGIN,
    CORRECT_REQUEST
  }

  private final int status;
  private final String type;
  private final Remedy remedy;
  private final @Nullable Duration retryAfter;

  private CloudFault(
      String message, int status, String type, Remedy remedy, @Nullable Duration retryAfter) {
    super(message);
    this.status = status;
    this.type = type;
    this.remedy = remedy;
    this.retryAfter = retryAfter;
  }

  static CloudFault unanswered(String message, Remedy remedy) {
    return new CloudFault(message, 0, "", remedy, null);
  }

  static CloudFault of(CloudRequest request, WebResponse answer, String text) {
    CloudService service = request.address().service();
    CloudResource body = jsonIn(text);
    CloudResource error = errorIn(body).orElse(new CloudResource(RequestJson.of("message", text)));
    String said = error.text("message").replaceAll("<[^>]*>", " ").replaceAll("\\s+", " ").strip();
    Optional<Duration> delay =
        answer
            .header("Retry-After")
            .filter(seconds -> seconds.matches("0*[1-9]\\d{0,4}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)));
    int status = answer.status();
    String quote = StringUtils.abbreviate(said, LONGEST_QUOTE);
    if (status == 404 && !NotFoundCheck.isGenuine(request.address(), body, said)) {
      return new CloudFault(
          "%s was answered with a 404 that is not %s's word about a resource: %s"
              .formatted(request, service.title(), quote),
          status,
          "",
          Remedy.RETRY,
          null);
    }
    return new CloudFault(
        "%s answered %d to %s: %s".formatted(service.title(), status, request, quote),
        status,
        error.text("type"),
        remedy(service, status, error.text("type"), said, delay.isPresent()),
        delay.orElse(null));
  }

  /** Glance and proxies send text or HTML. */
  private static CloudResource jsonIn(String body) {
    try {
      return CloudResource.of(ValueJson.parse(body));
    } catch (IllegalArgumentException notJson) {
      return CloudResource.of(Value.none());
    }
  }

  /** Each service wraps its error under another name. */
  private static Optional<CloudResource> errorIn(CloudResource body) {
    return Stream.concat(
            Stream.of(body), body.fields().entries().values().stream().map(CloudResource::of))
        .filter(each -> !each.text("message").isEmpty())
        .findFirst();
  }

  private static Remedy remedy(
      CloudService service, int status, String type, String said, boolean namesDelay) {
    if (status >= 500 || status == 429 || status == 408 || (status == 413 && namesDelay)) {
      return Remedy.RETRY;
    } else if (status == 401) {
      return Remedy.CORRECT_LOGIN;
    } else if (type.equals("OverQuota")
        || ((status == 403 || status == 413) && QUOTA.matcher(said).find())) {
      return Remedy.RAISE_QUOTA;
    }
    boolean novaIsBusy =
        service == CloudService.COMPUTE
            && status == 409
            && said.matches(".*(_state|not ready|is locked).*");
    return novaIsBusy || BUSY.matcher(type).matches() ? Remedy.WAIT : Remedy.CORRECT_REQUEST;
  }

  /** The HTTP status; 0 if there was no answer. */
  public int status() {
    return status;
  }

  /** Neutron's name for it. */
  public String type() {
    return type;
  }

  public Remedy remedy() {
    return remedy;
  }

  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }

  /** Whether the service itself says that what the request named does not exist. */
  public boolean isMissing() {
    return status == 404 && remedy == Remedy.CORRECT_REQUEST;
  }

  /** A log-in that is refused says nothing about the resource that was to be asked for. */
  CloudFault atLogin() {
    return remedy == Remedy.RETRY && status != 404
        ? this
        : new CloudFault(String.valueOf(getMessage()), status, type, Remedy.CORRECT_LOGIN, null);
  }
}
