package dev.orrery.spi.rest;

import com.typesafe.config.Config;
import dev.orrery.api.Orrery;
import dev.orrery.spi.storage.Documents;
import java.util.ServiceLoader;

/** Is listed for {@link ServiceLoader}, as {@code orrery-rest} does. */
public interface RestApiProvider {
  /** Called once for each store, when an execution first makes a request. */
  RestApi open(Orrery engine, Documents documents, Config settings);
}
