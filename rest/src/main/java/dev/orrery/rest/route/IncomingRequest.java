package dev.orrery.rest.route;

import dev.orrery.spi.rest.RestCaller;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A request as it came, over HTTP or from an execution. */
public interface IncomingRequest {
  String method();

  List<String> segments();

  Map<String, List<String>> query();

  Optional<String> header(String name);

  /** The name by which the client reached this server. */
  String host();

  RequestBody body();

  /** The execution that sent it, unless it came over HTTP. */
  Optional<RestCaller> caller();
}
