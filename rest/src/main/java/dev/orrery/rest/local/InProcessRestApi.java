package dev.orrery.rest.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.rest.cloudify.CloudifyApi;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.route.Routes;
import dev.orrery.rest.simulation.DeploymentSimulations;
import dev.orrery.spi.rest.RestApi;
import dev.orrery.spi.rest.RestApiProvider;
import dev.orrery.spi.rest.RestCaller;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import dev.orrery.spi.storage.Documents;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;

/** Answers executions' requests by the same routes as the server. */
public final class InProcessRestApi implements RestApi {
  /** How the engine finds this class. */
  public static final class Provider implements RestApiProvider {
    @Override
    public RestApi open(Orrery engine, Documents documents, Config settings) {
      return new InProcessRestApi(engine, documents, settings);
    }
  }

  private final StoredUsers users;
  private final Routes forOperators;
  private final Routes forViewers;

  private InProcessRestApi(Orrery engine, Documents documents, Config settings) {
    users = new StoredUsers(documents);
    var simulations = new DeploymentSimulations(engine, settings);
    Function<UnaryOperator<Topology>, Routes> routes =
        shown ->
            new Routes(
                new CloudifyApi(engine, documents, users.tokens(), simulations, shown, settings)
                    .routes());
    // A plugin works with a node's properties, so a mask in their place would be a wrong value.
    forOperators = routes.apply(UnaryOperator.identity());
    forViewers = routes.apply(CloudifyApi.secrecyOf(settings)::masked);
  }

  @Override
  public RestResponse answer(RestRequest request, RestCaller caller) {
    ApiResponse response;
    try (var incoming = new InProcessRequest(request, caller)) {
      var who = new AuthenticatedUser(caller.user(), users.roleOfExecutionsBy(caller.user()));
      Routes routes = who.role().covers(Role.OPERATOR) ? forOperators : forViewers;
      Route route = routes.find(incoming).orElseThrow(() -> routes.missing(incoming));
      Routes.require(route.role(), who);
      response = Routes.run(route, who, incoming);
    } catch (ApiError | Refusal e) {
      response = Routes.explain(e);
    }
    return convert(response);
  }

  private static RestResponse convert(ApiResponse response) {
    Value body = Value.none();
    Optional<FileContent> file = Optional.empty();
    if (response.content() instanceof ApiResponse.Marked marked) {
      body = marked.json();
    } else if (response.content() instanceof ApiResponse.Spooled spooled) {
      try {
        file = Optional.of(FileContent.of(Uncheck.apply(Files::readAllBytes, spooled.file())));
      } finally {
        FileUtils.deleteQuietly(spooled.file().toFile());
      }
    } else if (response.content() instanceof ApiResponse.Bytes bytes
        && bytes.all().hasRemaining()) {
      body = ValueJson.parse(UTF_8.decode(bytes.all().duplicate()).toString());
    }
    return new RestResponse(response.status(), body, file);
  }
}
