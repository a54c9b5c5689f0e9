package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The requests that every kind of resource needs. Each may throw a {@link Fault}. */
public final class Cloud {
  /** Asked before each request that changes something. */
  public interface Turn {
    void confirm() throws InterruptedException;
  }

  private final Session session;
  private final Turn turn;
  private final int microversion;

  Cloud(Session session, Turn turn, int microversion) {
    this.session = session;
    this.turn = turn;
    this.microversion = microversion;
  }

  /** Whether Nova has the microversion 2.N. */
  public boolean speaks(int minor) throws InterruptedException {
    return session.newestCompute() >= minor;
  }

  /** The same cloud, with Nova at 2.N or as near below as it has. */
  public Cloud upTo(int minor) throws InterruptedException {
    return new Cloud(session, turn, Math.min(minor, session.newestCompute()));
  }

  public String projectId() throws InterruptedException {
    return session.projectId();
  }

  /** Where this account makes and finds such resources. */
  public Scope scopeOf(Route route) throws InterruptedException {
    return session.scopeOf(route);
  }

  /** Whether these settings leave the engine's environment no choice of that scope. */
  public boolean isPinnedBy(Account stated, Route route) throws InterruptedException {
    return stated.get(Account.Key.CLOUD).isPresent()
        || (stated.namesProject()
            && (stated.get(Account.Key.REGION).isPresent() || session.hasOneRegion(route)));
  }

  public Resource send(Request request) throws InterruptedException {
    if (!request.method().equals("GET")) {
      turn.confirm();
    }
    return session.send(
        microversion > 1 && request.address().service() == Service.COMPUTE
            ? request
                .with("OpenStack-API-Version", "compute 2." + microversion)
                .with("X-OpenStack-Nova-API-Version", "2." + microversion)
            : request);
  }

  /** The answer, or none if what the request names does not exist. */
  public Optional<Resource> sendIfThere(Request request) throws InterruptedException {
    try {
      return Optional.of(send(request));
    } catch (Fault fault) {
      if (fault.isMissing()) {
        return Optional.empty();
      }
      throw fault;
    }
  }

  public Resource get(Route route, String id) throws InterruptedException {
    return resourceIn(send(Request.of("GET", route.at(id))), route);
  }

  public Optional<Resource> find(Route route, String id) throws InterruptedException {
    return sendIfThere(Request.of("GET", route.at(id))).map(answer -> resourceIn(answer, route));
  }

  private static Resource resourceIn(Resource answer, Route route) {
    Resource resource = route.unwrap(answer);
    if (resource.id().isEmpty() && resource.name().isEmpty()) {
      throw foreignAnswer(route);
    }
    return resource;
  }

  /** Whatever answered in the service's place knows nothing of what exists. */
  private static Fault foreignAnswer(Route route) {
    return Fault.unanswered(
        "the answer about %ss is not in %s's form".formatted(route.noun(), route.service().title()),
        Fault.Remedy.RETRY);
  }

  /** Every page. The filter is a name, then its value, and so on. A service may ignore one. */
  public List<Resource> list(Route route, String... filter) throws InterruptedException {
    Address page = route.listing();
    for (int index = 0; index < filter.length; index += 2) {
      page = page.where(filter[index], filter[index + 1]);
    }
    Map<String, Resource> found = new LinkedHashMap<>();
    while (true) {
      Resource answer = send(Request.of("GET", page));
      if (answer.fields().get(route.plural()).isEmpty()) {
        throw foreignAnswer(route);
      }
      int before = found.size();
      answer.parts(route.plural()).forEach(each -> found.putIfAbsent(each.id(), each));
      Optional<String> next = nextLink(route, answer);
      if (next.isEmpty() || found.size() == before) {
        return List.copyOf(found.values());
      }
      page = page.page(next.get());
    }
  }

  private static Optional<String> nextLink(Route route, Resource page) {
    return Stream.concat(
            page.parts(route.plural() + "_links").stream()
                .filter(link -> link.text("rel").equals("next"))
                .map(link -> link.text("href")),
            Stream.of(page.text("next"), page.part("links").text("next")))
        .filter(link -> !link.isEmpty())
        .findFirst();
  }

  /** Those whose field is exactly this. */
  public List<Resource> having(Route route, String field, String value)
      throws InterruptedException {
    List<Resource> candidates =
        switch (route) {
          // Nova lists flavors by no name at all, and takes a server's for a pattern.
          case FLAVORS -> list(route);
          case SERVERS -> list(route, field, value.replaceAll("[^\\w-]+", ".*"));
          // Glance takes what stands before the first colon for an operator.
          case IMAGES -> list(route, field, value.contains(":") ? "eq:" + value : value);
          default -> list(route, field, value);
        };
    return candidates.stream().filter(each -> each.text(field).equals(value)).toList();
  }

  public Resource create(Route route, Value.Dict fields) throws InterruptedException {
    return create(route, fields, Value.Dict.EMPTY);
  }

  /** With more fields beside the resource's own. */
  public Resource create(Route route, Value.Dict fields, Value.Dict beside)
      throws InterruptedException {
    return route.unwrap(send(Request.of("POST", route.at(), route.wrap(fields).withAll(beside))));
  }

  public void update(Route route, String id, Value.Dict fields) throws InterruptedException {
    send(Request.of("PUT", route.at(id), route.wrap(fields)));
  }

  /** Changes a Neutron resource only if nobody has since it was read. */
  public void updateAsRead(Route route, Resource read, Value.Dict fields)
      throws InterruptedException {
    Request put = Request.of("PUT", route.at(read.id()), route.wrap(fields));
    String revision = read.text("revision_number");
    send(revision.isEmpty() ? put : put.with("If-Match", "revision_number=" + revision));
  }

  /** What is gone already counts as deleted. */
  public void delete(Address address) throws InterruptedException {
    sendIfThere(Request.of("DELETE", address));
  }
}
