package dev.orrery.rest.route;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A request's body. Its files last as long as the route runs. */
public interface RequestBody {
  /** It must be a JSON object or empty. */
  RequestFields fields();

  /** The {@code params} of an upload, if it is a form that has them. */
  Optional<RequestFields> uploadParameters();

  /** The part of a form with this name, or else the whole body. */
  Optional<Path> upload(String part) throws IOException;

  /** An empty file that goes with the others. */
  Path newFile();
}
