package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The requests that every kind of resource needs. Each may throw a {@link CloudFault}. */
public final class CloudClient {
  /** Asked before each request that changes something. */
  public interface Turn {
    void confirm() throws InterruptedException;
  }

  private final KeystoneSession session;
  private final Turn turn;
  private final int microversion;

  CloudClient(KeystoneSession session, Turn turn, int microversion) {
    this.session = session;
    this.turn = turn;
    this.microversion = microversion;
  }

  /** Whether Nova has the microversion 2.N. */
  public boolean hasMicroversion(int minor) throws InterruptedException {
    return session.newestCompute() >= minor;
  }

  /** The same cloud, with Nova at 2.N or as near below as it has. */
  public CloudClient atMicroversion(int minor) throws InterruptedException {
    return new CloudClient(session, turn, Math.min(minor, session.newestCompute()));
  }

  public String projectId() throws InterruptedException {
    return session.projectId();
  }

  /** Where this account makes and finds such resources. */
  public ResourceScope scopeOf(ResourceType type) throws InterruptedException {
    return session.scopeOf(type);
  }

  /** Whether these settings leave the engine's environment no choice of that scope. */
  public boolean isPinnedBy(Account stated, ResourceType type) throws InterruptedException {
    return stated.get(Account.Key.CLOUD).isPresent()
        || (stated.namesProject()
            && (stated.get(Account.Key.REGION).isPresent() || session.hasOneRegion(type)));
  }

  public CloudResource send(CloudRequest request) throws InterruptedException {
    if (!request.method().equals("GET")) {
      turn.confirm();
    }
    return session.send(
        microversion > 1 && request.address().service() == CloudService.COMPUTE
            ? request
                .with("OpenStack-API-Version", "compute 2." + microversion)
                .with("X-OpenStack-Nova-API-Version", "2." + microversion)
            : request);
  }

  public CloudResource send(String method, RequestPath address, Value json)
      throws InterruptedException {
    return send(CloudRequest.of(method, address, json));
  }

  /** The answer, or none if what the request names does not exist. */
  public Optional<CloudResource> sendIfThere(CloudRequest request) throws InterruptedException {
    try {
      return Optional.of(send(request));
    } catch (CloudFault fault) {
      if (fault.isMissing()) {
        return Optional.empty();
      }
      throw fault;
    }
  }

  public CloudResource get(RequestPath address) throws InterruptedException {
    return send(CloudRequest.of("GET", address));
  }

  public CloudResource get(ResourceType type, String id) throws InterruptedException {
    return resourceIn(get(type.at(id)), type);
  }

  public Optional<CloudResource> find(ResourceType type, String id) throws InterruptedException {
    return sendIfThere(CloudRequest.of("GET", type.at(id))).map(answer -> resourceIn(answer, type));
  }

  private static CloudResource resourceIn(CloudResource answer, ResourceType type) {
    CloudResource resource = type.unwrap(answer);
    if (resource.id().isEmpty() && resource.name().isEmpty()) {
      throw foreignAnswer(type);
    }
    return resource;
  }

  /** Whatever answered in the service's place knows nothing of what exists. */
  private static CloudFault foreignAnswer(ResourceType type) {
    return CloudFault.unanswered(
        "the answer about %ss is not in %s's form".formatted(type.noun(), type.service().title()),
        CloudFault.Remedy.RETRY);
  }

  /** Every page. The filter is a name, then its value, and so on. A service may ignore one. */
  public List<CloudResource> list(ResourceType type, String... filter) throws InterruptedException {
    RequestPath page = type.listing();
    for (int index = 0; index < filter.length; index += 2) {
      page = page.where(filter[index], filter[index + 1]);
    }
    Map<String, CloudResource> found = new LinkedHashMap<>();
    while (true) {
      CloudResource answer = get(page);
      if (answer.fields().get(type.plural()).isEmpty()) {
        throw foreignAnswer(type);
      }
      int before = found.size();
      answer.parts(type.plural()).forEach(each -> found.putIfAbsent(each.id(), each));
      Optional<String> next = nextLink(type, answer);
      if (next.isEmpty() || found.size() == before) {
        return List.copyOf(found.values());
      }
      page = page.page(next.get());
    }
  }

  private static Optional<String> nextLink(ResourceType type, CloudResource page) {
    return Stream.concat(
            page.parts(type.plural() + "_links").stream()
                .filter(link -> link.text("rel").equals("next"))
                .map(link -> link.text("href")),
            Stream.of(page.text("next"), page.part("links").text("next")))
        .filter(link -> !link.isEmpty())
        .findFirst();
  }

  /** Those whose field is exactly this. */
  public List<CloudResource> having(ResourceType type, String field, String value)
      throws InterruptedException {
    List<CloudResource> candidates =
        switch (type) {
          // Nova lists flavors by no name at all, and takes a server's for a pattern.
          case FLAVORS -> list(type);
          case SERVERS -> list(type, field, value.replaceAll("[^\\w-]+", ".*"));
          // Glance takes what stands before the first colon for an operator.
          case IMAGES -> list(type, field, value.contains(":") ? "eq:" + value : value);
          default -> list(type, field, value);
        };
    return candidates.stream().filter(each -> each.text(field).equals(value)).toList();
  }

  public CloudResource create(ResourceType type, Value.Dict fields) throws InterruptedException {
    return create(type, fields, Value.Dict.EMPTY);
  }

  /** With more fields beside the resource's own. */
  public CloudResource create(ResourceType type, Value.Dict fields, Value.Dict beside)
      throws InterruptedException {
    return type.unwrap(send("POST", type.at(), type.wrap(fields).withAll(beside)));
  }

  public void update(ResourceType type, String id, Value.Dict fields) throws InterruptedException {
    send("PUT", type.at(id), type.wrap(fields));
  }

  /** Changes a Neutron resource only if nobody has since it was read. */
  public void updateAsRead(ResourceType type, CloudResource read, Value.Dict fields)
      throws InterruptedException {
    CloudRequest put = CloudRequest.of("PUT", type.at(read.id()), type.wrap(fields));
    String revision = read.text("revision_number");
    send(revision.isEmpty() ? put : put.with("If-Match", "revision_number=" + revision));
  }

  /** What is gone already counts as deleted. */
  public void delete(RequestPath address) throws InterruptedException {
    sendIfThere(CloudRequest.of("DELETE", address));
  }
}
